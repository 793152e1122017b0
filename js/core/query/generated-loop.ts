import { joinLanes, lanesOf, needsCheckSource, type Lane } from '../define/cells.js';
import type { Field } from '../define/definition.js';
import type { FieldArrays } from '../state/accessors.js';
import type { RecordLayout, RecordSlot } from '../state/record-layout.js';
import type { EntityRef } from '../types/entity-ref.js';
import { $alive } from '../types/symbols.js';
import { canGenerate, generate, literalKey, quote } from '../util/generate.js';
import { differs } from '../util/shallow-equal.js';
import {
  checkRecord,
  commitValue,
  isWhole,
  plainLoop,
  snapshot,
  Tracked,
  type Loop,
  type LoopCallback,
} from './loop.js';

const MAX_CACHED = 1024;
// Visits that a layout must have had before it is worth compiling.
const WARM_VISITS = 64;
// From this many entities, a callback gets a loop of its own. The JIT can then inline it and drop the records.
const OWN_LOOP_ENTITIES = 128;

// Visits, with no growth between them, after which a loop is made again with its columns as constants.
const SETTLED_VISITS = 1_000_000;

/** A generated loop, or the visits so far of a layout that is still cold. */
const cache = new Map<string, Loop | number>();

interface Specialization {
  readonly columns: unknown[];
  visits: number;
  loop?: Loop;
}

/** By layout and general loop. A column keeps its world alive, so `cache` must hold none. */
const specializations = new WeakMap<RecordLayout, WeakMap<Loop, Specialization>>();

const isDead = (entity: EntityRef): boolean => !entity[$alive];

/** The fastest loop that is worth having for this call. */
export function loopFor(
  layout: RecordLayout,
  entities: readonly EntityRef[],
  callback: LoopCallback,
  writes: boolean,
): Loop {
  const count = entities.length;
  if (count === 0 || !canGenerate() || (layout.visitsDead && entities.some(isDead))) return plainLoop;
  const shared = writes ? layout.key : layout.readingKey;
  // By text and not by identity, since an inline callback is a new function in every frame.
  const key = count < OWN_LOOP_ENTITIES ? shared : `${shared} ${Function.prototype.toString.call(callback)}`;
  const cached = cache.get(key) ?? 0;
  if (typeof cached !== 'number')
    return count < OWN_LOOP_ENTITIES ? cached : specialized(cached, layout, count, writes);

  const loop = cached + count < WARM_VISITS ? undefined : generateLoop(layout.slots, writes);
  cache.set(key, loop ?? cached + count);
  if (cache.size > MAX_CACHED) cache.delete(cache.keys().next().value!);
  return loop ?? plainLoop;
}

/** V8 then knows each column's address and length, which takes a fifth off the time of a short callback. */
function specialized(general: Loop, layout: RecordLayout, count: number, writes: boolean): Loop {
  const columns: unknown[] = [];
  for (const { store } of layout.slots) {
    if (store.definition.storage.kind === 'buffer')
      columns.push(...Object.values<unknown>(store.data as FieldArrays));
  }
  if (columns.length === 0) return general;
  let byLoop = specializations.get(layout);
  if (byLoop === undefined) specializations.set(layout, (byLoop = new WeakMap()));
  const known = byLoop.get(general);
  if (known === undefined || known.columns.some((column, i) => column !== columns[i])) {
    byLoop.set(general, { columns, visits: count });
  } else if (known.visits < SETTLED_VISITS) {
    known.visits += count;
  } else {
    return (known.loop ??= generateLoop(layout.slots, writes, true));
  }
  return general;
}

/** `plainLoop`, unrolled for one layout. Slot 0 has the names `slot0`, `data0`, `row0`, `record0` and so on. */
function generateLoop(slots: readonly RecordSlot[], writes: boolean, isSpecialized = false): Loop {
  const each = (lines: (slot: RecordSlot, n: number) => string): string => slots.map(lines).join('\n');
  const bind = generate<(...helpers: unknown[]) => Loop>(
    ['$alive', 'checkRecord', 'commitValue', 'snapshot', 'differs', 'slots'],
    `${isSpecialized ? each(bindColumns) : ''}
    return function (layout, entities, callback, tracked, changes, { world, engine, removeVersion }) {
      ${each((_, n) => `const slot${n} = layout.slots[${n}], store${n} = slot${n}.store, data${n} = store${n}.data;`)}
      ${writes ? each((_, n) => `const whose${n} = tracked[${n}];`) : ''}
      const matched = entities.length;
      for (let index = 0; index < entities.length; index++) {
        const entity = entities[index], id = entity.entityId;
        let isIntact = engine.removeVersion === removeVersion && entities.length === matched;
        if (!isIntact && !(entity[$alive] ${each(stillHas)})) continue;
        ${each(findRow)}
        ${writes ? each(isTracked) : ''}
        ${each((slot, n) => read(slot, n, writes, isSpecialized))}
        const state = [${each((_, n) => `record${n},`)}];
        callback(state, entity, index);
        ${writes ? `isIntact = engine.removeVersion === removeVersion; ${each(check)}` : ''}
        ${writes ? each((slot, n) => writeBack(slot, n, isSpecialized)) : ''}
      }
    };`,
  );
  return bind($alive, checkRecord, commitValue, snapshot, differs, isSpecialized ? slots : undefined);
}

interface NamedLane extends Lane {
  /** The variable that holds what was read. */
  readonly old: string;
}

function eachField(
  slot: RecordSlot,
  n: number,
  line: (field: Field, key: string, lanes: NamedLane[]) => string,
  isSpecialized = false,
): string {
  const lines = slot.store.definition.storage.fields.map((field, f) => {
    const key = quote(field.name);
    // Growth moves `removeVersion`. Until that has happened, V8 compiles only the first branch.
    const array =
      isSpecialized && field.Column ? `(isIntact ? column${n}_${f} : data${n}[${key}])` : `data${n}[${key}]`;
    const lanes = lanesOf(field, array, `row${n}`);
    return line(
      field,
      key,
      lanes.map((lane, l) => ({ ...lane, old: `old${n}_${f}_${l}` })),
    );
  });
  return lines.join('');
}

function bindColumns({ store }: RecordSlot, n: number): string {
  const { fields } = store.definition.storage;
  return fields
    .map(({ name }, f) => `const column${n}_${f} = slots[${n}].store.data[${quote(name)}];`)
    .join('');
}

function stillHas(slot: RecordSlot, n: number): string {
  return slot.isDirect ? `&& store${n}.has(id)` : '';
}

function isTracked(_: RecordSlot, n: number): string {
  return `const tracked${n} = whose${n} !== ${Tracked.nobody} &&
    (whose${n} === ${Tracked.everybody} || store${n}.isSubscribed(id));`;
}

function findRow(slot: RecordSlot, n: number): string {
  if (slot.isDirect) return `const row${n} = id, target${n} = undefined;`;
  return `const row${n} = slot${n}.rowToRead(entity), target${n} = slot${n}.targetFor(entity);
    if (slot${n}.mustSkip(entity, row${n})) continue;`;
}

function read(slot: RecordSlot, n: number, writes: boolean, isSpecialized: boolean): string {
  const guard = slot.presence === 'required' ? '' : `row${n} < 0 ? undefined : `;
  if (isWhole(slot.store)) {
    const copy = writes ? `const copy${n} = tracked${n} ? snapshot(record${n}) : undefined;` : '';
    return `const record${n} = ${guard}data${n}[row${n}]; ${copy}`;
  }
  const reads = eachField(
    slot,
    n,
    (_, __, lanes) => lanes.map(({ old, stored }) => `const ${old} = ${guard}${stored};`).join(''),
    isSpecialized,
  );
  const values = eachField(slot, n, (field, _, lanes) => {
    const value = joinLanes(
      field,
      lanes.map((lane) => lane.old),
    );
    return `${literalKey(field.name)}: ${field.isVector ? guard : ''}${value},`;
  });
  return `${reads} const record${n} = { ${values} };`;
}

/** A record that is passed to a function, or even to `typeof`, must really be allocated. So neither is done. */
function check(slot: RecordSlot, n: number): string {
  const isHeld = slot.isDirect
    ? `isIntact || (entity[$alive] && store${n}.has(id))`
    : `slot${n}.stillHolds(entity, row${n}, target${n})`;
  const start = `const isHeld${n} = ${isHeld}; let after${n} = state[${n}];`;
  if (isWhole(slot.store)) return start;
  const needsCheck = eachField(slot, n, (field, key) =>
    field.Column ? `|| ${needsCheckSource(field, `after${n}[${key}]`)}` : '',
  );
  const copy = eachField(slot, n, (field, key) => `${literalKey(field.name)}: after${n}[${key}],`);
  const keep = slot.store.definition.storage.hasVectors ? `after${n} =` : '';
  return `${start}
    if (isHeld${n}) {
      if (after${n} !== record${n}) checkRecord(store${n}, after${n});
      if (false ${needsCheck}) ${keep} checkRecord(store${n}, { ${copy} });
    }`;
}

/** `!Object.is`, which would box each number that comes from a plain array. */
function isDifferent(now: string, old: string, field: Field): string {
  if (field.Column) return `!Object.is(${now}, ${old})`;
  return `${now} !== ${old} ? ${now} === ${now} || ${old} === ${old} : ${now} === 0 && 1 / ${now} !== 1 / ${old}`;
}

function writeBack(slot: RecordSlot, n: number, isSpecialized: boolean): string {
  const report = `changes.push(store${n}, entity, target${n});`;
  if (isWhole(slot.store)) {
    return `if (isHeld${n} && (after${n} !== record${n} || tracked${n}) &&
      commitValue(store${n}, row${n}, after${n}, record${n}, copy${n}) && tracked${n}) ${report}`;
  }
  const writes = eachField(
    slot,
    n,
    (field, key, lanes) => {
      const lines = lanes.map(({ write, stored, subscript, old }) => {
        const now = `after${n}[${key}]${subscript}`;
        return `if (${isDifferent(now, old, field)}) {
        ${write(now)}
        if (tracked${n} && differs(${stored}, ${old})) hasChanged = true;
      }`;
      });
      return lines.join('');
    },
    isSpecialized,
  );
  return `if (isHeld${n}) { let hasChanged = false; ${writes} if (hasChanged) ${report} }`;
}
