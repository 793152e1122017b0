import assert from 'node:assert/strict';
import type { Entity } from 'parvi';
import { written, type Fields, type Kind } from './kinds.js';

export type TrackedEvent = 'add' | 'remove' | 'change';

/** One trait or pair that an entity has. */
export interface Part {
  kind: Kind;
  target?: Being;
  record: Fields;
  /** What it was added with. */
  given?: Fields;
}

export interface Addition {
  kind: Kind;
  target?: Being;
  given?: Fields;
}

/** What a hook should hear of. */
export interface Happening extends Partial<Part> {
  event: TrackedEvent | 'spawn' | 'destroy';
  being: Being;
  reset?: boolean;
  /** For a pair whose target dies. Of two entities that die in one call, either may be the first. */
  targetGoes?: 'first' | 'perhaps';
}

/** The reference's entity. */
export class Being {
  isAlive = true;
  diedExcluded = false;
  idReusedAt = Infinity;
  /** Known once the real world has handed it out. */
  handle?: Entity;
  readonly id: number;
  readonly generation: number;
  readonly label: string;
  /** Never an empty list. */
  readonly parts = new Map<Kind, Part[]>();
  readonly lastRecords = new Map<Kind, Fields>();
  /** When each event last happened, unless it has been undone. */
  readonly times = new Map<Kind, Partial<Record<TrackedEvent, number>>>();

  constructor(id: number, generation: number) {
    this.id = id;
    this.generation = generation;
    this.label = `e${id}.${generation}`;
  }

  partsOf(kind: Kind): Part[] {
    return this.parts.get(kind) ?? [];
  }

  part(kind: Kind, target?: Being): Part | undefined {
    return this.partsOf(kind).find((part) => part.target === target);
  }
}

export const labelOf = (entity: Entity) => `e${entity.id()}.${entity.generation()}`;

export const byId = (a: Being, b: Being) => a.id - b.id || a.generation - b.generation;

/** A world from its start or reset, kept in the most obvious way. */
export class Reference {
  clock = 0;
  readonly excluded: Kind;
  readonly living = new Map<number, Being>();
  /** The destroyed entities that anything could still report or name. */
  readonly dead: Being[] = [];
  happenings: Happening[] = [];
  /** The capacities of fixed traits that have grown. They outlast a reset. */
  capacities = new Map<Kind, number>();
  hasOverrun = false;
  /** The entities that lost several targets to one call, in an order that is not promised. */
  readonly unordered = new Set<Being>();
  private readonly lastHolders: Being[] = [];
  /** The ids that each call has freed. The order within one call is not promised. */
  private readonly freed: Set<number>[] = [];
  private readonly heldBack: number[] = [];

  constructor(excluded: Kind) {
    this.excluded = excluded;
    this.add(this.spawn([0])[0], [{ kind: excluded }]);
    this.happenings = [];
  }

  /** One more than the highest id so far. */
  get extent(): number {
    return this.lastHolders.length;
  }

  /** Takes the ids that the real world chose, and checks that it was free to. */
  spawn(ids: readonly number[]): Being[] {
    const left = new Set(ids);
    assert.equal(left.size, ids.length, 'an id was handed out twice');
    while (left.size > 0 && this.freed.length > 0) {
      const latest = this.freed.at(-1)!;
      for (const id of left) if (latest.delete(id)) left.delete(id);
      if (latest.size === 0) this.freed.pop();
      else assert.equal(left.size, 0, 'ids are not reused last in, first out');
    }
    const { extent } = this;
    for (const id of left) assert.ok(id >= extent && id < extent + left.size, `id ${id} is not the next`);

    return ids.map((id) => {
      const last = this.lastHolders[id] as Being | undefined;
      if (last) last.idReusedAt = ++this.clock;
      const being = new Being(id, last ? last.generation + 1 : 0);
      this.living.set(id, (this.lastHolders[id] = being));
      this.happenings.push({ event: 'spawn', being });
      return being;
    });
  }

  add(being: Being, additions: readonly Addition[]): void {
    const added = new Set<Part>();
    for (const { kind, target, given } of additions) {
      if (being.part(kind, target)) continue;
      const parts = being.partsOf(kind);
      if (parts.length === 0) being.times.set(kind, { add: ++this.clock });
      const replaced = kind.isExclusive ? parts.pop() : undefined;
      // A target that was replaced within the call was never visible.
      if (replaced && !added.delete(replaced)) {
        this.happenings.push({ event: 'remove', being, ...replaced, reset: true });
      }
      const part = { kind, target, given, record: written(kind, given) };
      being.parts.set(kind, [...parts, part]);
      added.add(part);
      this.growFixed(kind, being.id);
    }
    for (const part of added) this.happenings.push({ event: 'add', being, ...part });
  }

  private growFixed(kind: Kind, id: number): void {
    for (let room = this.capacities.get(kind) ?? kind.fixedCapacity ?? Infinity; room <= id;) {
      this.capacities.set(kind, (room *= 2));
      this.hasOverrun = true;
    }
  }

  remove(being: Being, part: Part, how?: Pick<Happening, 'reset' | 'targetGoes'>): void {
    // The world's own entity stays hidden.
    if (being.id === 0 && part.kind === this.excluded) return;
    const parts = [...being.partsOf(part.kind)];
    parts[parts.indexOf(part)] = parts.at(-1)!;
    parts.pop();
    being.parts.set(part.kind, parts);
    being.lastRecords.set(part.kind, part.record);
    this.happenings.push({ event: 'remove', being, ...part, reset: true, ...how });
    if (parts.length > 0) return;
    being.parts.delete(part.kind);
    being.times.set(part.kind, { remove: ++this.clock });
  }

  flagChanged(being: Being, part: Part): void {
    being.times.get(part.kind)!.change = ++this.clock;
    this.happenings.push({ event: 'change', being, ...part });
  }

  destroy(beings: Being[], holdsIds = false): void {
    const held = [...this.living.values()].flatMap((being) =>
      [...being.parts.values()].flat().map((part) => ({ being, part })),
    );
    const doomed = new Set(beings);
    const cascading = held.filter(({ part }) => part.kind.autoDestroy);
    for (const gone of doomed) {
      for (const { being, part } of cascading) {
        const [cause, dependent] =
          part.kind.autoDestroy === 'orphan' ? [part.target!, being] : [being, part.target!];
        if (cause === gone && dependent.id !== 0) doomed.add(dependent);
      }
    }

    for (const being of doomed) being.diedExcluded = being.parts.has(this.excluded);
    for (const { being, part } of held) {
      if (!doomed.has(being) && !doomed.has(part.target!)) continue;
      if (doomed.size > 1 && being.partsOf(part.kind).length > 2) this.unordered.add(being);
      const isFirst =
        part.target?.id !== 0 && (!doomed.has(being) || beings.every((it) => it === part.target));
      const targetGoes = isFirst ? 'first' : 'perhaps';
      this.remove(being, part, doomed.has(part.target!) ? { targetGoes } : undefined);
    }

    doomed.delete(this.living.get(0)!);
    const ids = [...doomed].map((being) => being.id);
    if (holdsIds) this.heldBack.push(...ids);
    else if (ids.length > 0) this.freed.push(new Set(ids));
    for (const being of doomed) {
      being.isAlive = false;
      this.living.delete(being.id);
      if (being.times.size > 0 || being.handle) this.dead.push(being);
      this.happenings.push({ event: 'destroy', being });
    }
  }

  flush(): void {
    if (this.heldBack.length > 0) this.freed.push(new Set(this.heldBack.splice(0)));
  }
}
