import type { Handle } from '../entity/handle.js';
import { describe, failure } from '../errors.js';
import { Not, Or } from '../query/modifiers.js';
import { definitionOf } from '../trait/definition.js';
import { IsExcluded } from '../trait/trait.js';
import type { WorldState } from '../world/state.js';
import type { Store } from '../world/store.js';
import { checkComponent } from './component.js';

const PART_NAMES = ['all', 'any', 'none'] as const;

type PartName = (typeof PART_NAMES)[number];
type Parts = Record<PartName, object[]>;

/** The checked parts of a query. */
export class Filter {
  readonly #parts: Parts;
  readonly #terms: readonly unknown[];

  /** Takes a query in either form. */
  constructor(query: unknown) {
    const { all, any, none } = (this.#parts = partsOf(query));
    const terms: unknown[] = (this.#terms = [...all]);
    if (any.length > 0) terms.push(Or(...any));
    if (none.length > 0) terms.push(Not(...none));
  }

  /** The entities that match, in a new array. */
  find(world: WorldState): Handle[] {
    return world.queries.view(this.#terms).query.findHandles();
  }

  /** For rechecking what `find` has just given, as a loop reaches it. It serves until the world's next reset. */
  recheck(world: WorldState): Recheck {
    return new Recheck(world, this.#parts);
  }
}

/** Reads the engine's bitsets in place, since a call into it for each entity would cost more than most systems. */
class Recheck {
  readonly #all: Part;
  readonly #any: Part | undefined;
  readonly #none: Part;

  constructor(world: WorldState, { all, any, none }: Parts) {
    this.#all = new Part(world, all);
    this.#any = any.length > 0 ? new Part(world, any) : undefined;
    this.#none = new Part(world, [...none, IsExcluded]);
  }

  matches(entity: Handle): boolean {
    return (
      entity.isAlive() &&
      !this.#all.someAre(entity, false) &&
      !this.#none.someAre(entity, true) &&
      (this.#any === undefined || this.#any.someAre(entity, true))
    );
  }
}

class Part {
  readonly #stores: Store[] = [];
  readonly #pairs: unknown[] = [];

  constructor(world: WorldState, terms: readonly unknown[]) {
    for (const term of terms) {
      const definition = definitionOf(term);
      if (definition === undefined) this.#pairs.push(term);
      else this.#stores.push(world.storeOf(definition));
    }
  }

  /** Whether the entity has one of the terms, or with `isHeld` false, lacks one. */
  someAre(entity: Handle, isHeld: boolean): boolean {
    const stores = this.#stores;
    const pairs = this.#pairs;
    for (let i = 0; i < stores.length; i++) if (stores[i].has(entity.entityId) === isHeld) return true;
    for (let i = 0; i < pairs.length; i++) if (entity.has(pairs[i]) === isHeld) return true;
    return false;
  }
}

function partsOf(query: unknown): Parts {
  const parts: Parts = { all: [], any: [], none: [] };
  if (typeof query === 'function' && definitionOf(query) === undefined) {
    return builtParts(query as (builder: object) => unknown, parts);
  }
  if (!isPlainObject(query)) {
    throw failure(
      `query was given ${definitionOf(query)?.label ?? describe(query)}. ` +
        'Pass an object such as { all: [Position] }, or a function such as (builder) => builder.all(Position).',
      TypeError,
    );
  }
  for (const [name, components] of Object.entries(query)) {
    if (!PART_NAMES.includes(name as PartName)) {
      throw failure(`${describe(name)} is not a part of a query. Use all, any and none.`, TypeError);
    }
    if (components === undefined) continue;
    if (!Array.isArray(components)) {
      throw failure(
        `"${name}" of a query is ${definitionOf(components)?.label ?? describe(components)}. ` +
          'Pass an array of components.',
        TypeError,
      );
    }
    extend(parts, name as PartName, components);
  }
  return parts;
}

function builtParts(build: (builder: object) => unknown, parts: Parts): Parts {
  const method =
    (name: PartName) =>
    (...components: unknown[]): object => {
      extend(parts, name, components);
      return builder;
    };
  const builder = { all: method('all'), any: method('any'), none: method('none') };
  const returned = build(builder);
  if (returned !== builder && returned !== undefined) {
    throw failure(`the function of a query returned ${describe(returned)}. Return its builder.`, TypeError);
  }
  // A copy, since the caller may keep the builder.
  return { ...parts };
}

function extend(parts: Parts, name: PartName, components: readonly unknown[]): void {
  for (const component of components) checkComponent(component, `"${name}" of a query`);
  parts[name] = [...parts[name], ...(components as object[])];
}

/** Pairs, prefabs and defined components are objects too, but they have a class or a symbol. */
function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null || Object.getOwnPropertySymbols(value).length > 0)
    return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
