import * as koota from 'koota';
import * as parvi from 'parvi';
import type { Entity, QueryParameter, Relation, Trait, World } from 'parvi';

/** Both libraries are driven through parvi's types. The type tests show that those accept koota's programs. */
export type Library = typeof parvi;
export const kootaLibrary = koota as unknown as Library;

export const DATA = ['Plain', 'Buffer', 'Mixed', 'Factory', 'Quiet'] as const;
export const TRAITS = [...DATA, 'Tag', 'Flag'] as const;
export const RELATIONS = ['Likes', 'Owes', 'Aims', 'ChildOf', 'Holds', 'Row'] as const;
export type TraitName = (typeof TRAITS)[number];
export type RelationName = (typeof RELATIONS)[number];

/** The traits that have an `onChange` listener. */
const FOLLOWED = ['Plain', 'Buffer', 'Factory'] as const;

function define(library: Library) {
  const { trait, relation, ordered } = library;
  const traits: Record<TraitName, Trait> = {
    Plain: trait({ n: 0, text: 'a' }),
    Buffer:
      library === parvi ? trait({ n: parvi.types.f64(1), m: parvi.types.i32(2) }) : trait({ n: 1, m: 2 }),
    Mixed: trait({ n: 2, list: () => [1], big: 1n, none: null }),
    Factory: trait(() => ({ n: 3 })),
    Quiet: trait({ n: 4 }),
    Tag: trait(),
    Flag: trait(),
  };
  const relations: Record<RelationName, Relation> = {
    Likes: relation(),
    Owes: relation({ store: { n: 0, list: () => [2] } }),
    Aims: relation({ exclusive: true, store: { n: 5 } }),
    ChildOf: relation({ exclusive: true, autoDestroy: 'orphan' }),
    Holds: relation({ autoDestroy: 'target' }),
    Row: relation(),
  };
  return { traits, relations, Rows: ordered(relations.Row), anchors: [trait(), trait(), trait()] };
}

const definitions = new Map([kootaLibrary, parvi].map((library) => [library, define(library)]));

/** A value as text, with the keys of a record in one order. */
export function print(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value);
  return `{${Object.entries(value)
    .map(([key, field]) => `${key}:${print(field)}`)
    .sort()
    .join()}}`;
}

/** One library's world. An entity is known by its label, the order of its spawn, since ids may differ. */
export class Side {
  readonly library: Library;
  readonly world: World;
  readonly traits;
  readonly relations;
  readonly Rows;
  /** Every entity has these. */
  readonly anchors;
  entities: Entity[] = [];
  events: string[] = [];
  /** For each observed query, the entities that its listeners say are in it. */
  observed: Set<Entity>[] = [];
  tracking: QueryParameter[][] = [];

  constructor(library: Library) {
    this.library = library;
    library.universe.reset();
    this.world = library.createWorld();
    const defined = definitions.get(library)!;
    this.traits = defined.traits;
    this.relations = defined.relations;
    this.Rows = defined.Rows;
    this.anchors = defined.anchors;
    this.listen();
  }

  /** An entity is labelled when it is first seen, which may be in a hook of its own spawn. */
  label(entity: Entity | undefined): number | undefined {
    if (entity === undefined) return undefined;
    if (entity.id() === 0) return -1;
    if (!this.entities.includes(entity)) this.entities.push(entity);
    return this.entities.indexOf(entity);
  }

  labels(entities: Iterable<Entity>): number[] {
    return Array.from(entities, (entity) => this.label(entity)!);
  }

  sorted(entities: Iterable<Entity>): number[] {
    return this.labels(entities).sort((a, b) => a - b);
  }

  living(): number[] {
    return this.labels(this.entities.filter((entity) => this.world.has(entity)));
  }

  reset(): void {
    this.world.reset();
    this.entities = [];
    this.listen();
  }

  private listen(): void {
    const { world, traits, relations, library } = this;
    for (const event of ['onAdd', 'onRemove', 'onChange'] as const) {
      for (const name of event === 'onChange' ? FOLLOWED : TRAITS) {
        world[event](traits[name], (entity) => {
          this.events.push(`${event} ${name} ${this.label(entity)} ${print(entity.get(traits[name]))}`);
        });
      }
      for (const name of RELATIONS) {
        // Without listeners, parvi follows a cascade by another path.
        if (name === 'Holds') continue;
        world[event](relations[name], (entity, target) => {
          const data = print(entity.get(relations[name](target)));
          this.events.push(`${event} ${name} ${this.label(entity)} ${this.label(target)} ${data}`);
        });
      }
    }
    const queries = [
      [traits.Plain, traits.Tag],
      [traits.Buffer, library.Not(traits.Flag)],
      [library.Or(traits.Factory, traits.Mixed)],
      [relations.Aims('*'), traits.Plain],
    ];
    this.observed = queries.map((terms) => {
      const members = new Set<Entity>();
      world.onQueryAdd(terms, (entity) => members.add(entity));
      world.onQueryRemove(terms, (entity) => members.delete(entity));
      return members;
    });
  }
}
