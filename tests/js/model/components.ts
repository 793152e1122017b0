import assert from 'node:assert/strict';
import type { World } from 'parvi';
import { plain, show, type Api, type Fields, type Kind } from './kinds.js';
import type { Being } from './reference.js';
import type { Scene } from './scene.js';

/** A store that hooks keep: the params of each holder, and what went wrong on the way. */
export class Ledger extends Map<number, Fields | undefined> {
  readonly faults: string[] = [];
}

function enter(_world: World, ledger: Ledger, eid: number, params: Fields | undefined): void {
  if (ledger.has(eid)) ledger.faults.push(`${eid} came twice`);
  ledger.set(eid, params);
}

function strike(_world: World, ledger: Ledger, eid: number): void {
  if (!ledger.delete(eid)) ledger.faults.push(`${eid} left without having come`);
}

/** New components and relations that are not traits. Each of their factories calls `onFactory`. */
export function makeComponents(api: Api, onFactory: () => void): Kind[] {
  const makeLedger = () => (onFactory(), new Ledger());
  const makeKept = () => api.defineComponent(makeLedger, enter, strike);
  const makeClass = () =>
    class {
      n: unknown;
      constructor(...args: unknown[]) {
        onFactory();
        this.n = args.length > 0 ? args[0] : 3;
      }
    };
  const kept = { fields: {}, takesParams: true, hasLedger: true };
  const kinds: Kind[] = [];
  for (let copy = 0; copy < 3; copy++) {
    kinds.push(
      { name: `Kept${copy}`, real: makeKept(), ...kept },
      { name: `Unhooked${copy}`, real: api.defineComponent(makeLedger), fields: {}, takesParams: true },
      { name: `Class${copy}`, real: makeClass(), fields: { n: plain(3) }, isWhole: true, isClass: true },
    );
  }
  for (const isExclusive of [false, true]) {
    for (const autoDestroy of [undefined, 'orphan'] as const) {
      const options = { exclusive: isExclusive, autoRemoveSubject: autoDestroy !== undefined };
      const hooked = api.defineRelation<Ledger, Fields | undefined>({ component: makeLedger, ...options });
      api.onAdd(hooked, enter);
      api.onRemove(hooked, strike);
      const wrapping = api.defineRelation({ component: makeKept, ...options });
      for (const [style, real] of Object.entries({ Hooked: hooked, Wrapping: wrapping })) {
        const name = `${isExclusive ? 'One' : 'Many'}${style}${autoDestroy ? '_orphan' : ''}`;
        kinds.push({ name, real, isRelation: true, isExclusive, autoDestroy, ...kept });
      }
    }
  }
  return kinds;
}

export function makePlainValues(): Kind[] {
  const values = { Text: 'Position', Empty: '', Zero: 0, Three: 3, Object: { x: [] }, Array: [] };
  return Object.entries(values).map(([name, real]) => ({ name, real, fields: {}, takesParams: true }));
}

/** Makes the ledgers that outlast a reset agree with the reference. */
export function mendLedgers({ api, world, run, reference }: Scene): void {
  for (const kind of run.kinds.filter(({ hasLedger, isRelation }) => hasLedger && !isRelation)) {
    const ledger = api.getStore(world, kind.real) as Ledger;
    ledger.clear();
    ledger.faults.length = 0;
    for (const being of reference.living.values()) if (being.parts.has(kind)) ledger.set(being.id, undefined);
  }
}

/** Every ledger must hold the params of just the entities that have its component. */
export function compareLedgers({ api, world, run, reference }: Scene, knowsParams: boolean): void {
  const living = [...reference.living.values()];
  const line = (id: number, params?: Fields) => (knowsParams ? `${id} ${show(params)}` : `${id}`);
  for (const kind of run.kinds.filter(({ hasLedger }) => hasLedger)) {
    const holders = living.filter((being) => being.parts.has(kind));
    // Asking for a store makes it, so most are left for an add to make.
    const targets = new Set<Being | undefined>(
      run.random.oneIn(8) && kind.isRelation ? living.slice(-2) : [],
    );
    for (const being of holders) for (const { target } of being.partsOf(kind)) targets.add(target);
    for (const target of targets) {
      const ledger = api.getStore(world, target ? kind.real(target.id) : kind.real) as Ledger;
      const name = `the store of ${kind.name}${target ? `(${target.label})` : ''}`;
      const due = holders.flatMap((being) => {
        const part = being.part(kind, target);
        return part ? line(being.id, part.given) : [];
      });
      const entries = Array.from(ledger, ([id, params]) => line(id, params));
      assert.deepEqual({ [name]: [...ledger.faults, ...entries.sort()] }, { [name]: due.sort() });
      for (const [id, params] of ledger) run.claim(reference.living.get(id)!, params);
    }
  }
}
