import { ComponentView, ENDS_WORDS, PAIR_BYTES } from '../../../core/engine/constants.js';
import { INSTANCE, type Definition, type Store, type WorldState } from '../../../core/extension.js';
import { countBits } from './id-set.js';
import type { Steps } from './scan.js';

const NO_MEMBERS = new Int32Array(0);
const STEP_WORDS = 2048;
/** A relation keeps two words for each id as a source, and three as a target. */
const RELATION_BYTES_PER_ID = 20;

/** The stores that a world has used since its last reset. Unlike `storeOf`, nothing here makes one. */
export function storesOf(world: WorldState): Store[] {
  if (world.engine === undefined) return [];
  return world.stores.filter((store): store is Store => store !== undefined && store.definition !== INSTANCE);
}

export function existingStore(world: WorldState, definition: Definition): Store | undefined {
  return world.engine && world.stores[definition.index];
}

/** A component's bitset, in place. It is good until the app next runs. */
export function membersOf(store: Store | undefined): Int32Array {
  return store?.world.engine?.view(store.index, ComponentView.members) ?? NO_MEMBERS;
}

/** A source's targets, at most `limit` of them, and how many it has. */
export function targetIdsOf(store: Store, source: number, limit: number): { ids: number[]; count: number } {
  const engine = store.world.running();
  const count = engine.listTargets(store.index, source);
  return { ids: Array.from(engine.list().subarray(0, Math.min(count, limit))), count };
}

/** What sort of component it is, in the manual's words. */
export function kindOf({ kind, storage }: Definition): string {
  if (kind === 'custom') return 'own store';
  if (kind !== 'trait') return kind;
  return { tag: 'tag', buffer: 'buffer', soa: 'plain', aos: 'object' }[storage.kind];
}

export interface ComponentSize {
  readonly count: number;
  /** In the engine. A relation's figure counts one pair for each source. */
  readonly bytes: number;
}

function* countOf(bitset: () => Int32Array): Steps<number> {
  let count = 0;
  for (let from = 0, words = bitset(); from < words.length; from += STEP_WORDS, words = bitset()) {
    count += countBits(words, from, Math.min(from + STEP_WORDS, words.length));
    yield;
  }
  return count;
}

/** With the world's own entity. */
export function countEntities(world: WorldState): Steps<number> {
  return countOf(() => world.running().alive);
}

function engineBytesOf(store: Store, count: number): number {
  let bytes = membersOf(store).byteLength;
  for (const { name, Column } of store.definition.storage.fields)
    if (Column !== undefined) bytes += (store.data as Record<string, ArrayBufferView>)[name].byteLength;
  if (!store.isRelation) return bytes;
  const ids = store.world.running().view(store.index, ComponentView.ends).length / ENDS_WORDS;
  return bytes + ids * RELATION_BYTES_PER_ID + count * PAIR_BYTES;
}

export function* measureComponents(world: WorldState): Steps<Map<Store, ComponentSize>> {
  const sizes = new Map<Store, ComponentSize>();
  for (const store of storesOf(world)) {
    const count = yield* countOf(() => membersOf(store));
    sizes.set(store, { count, bytes: engineBytesOf(store, count) });
  }
  return sizes;
}
