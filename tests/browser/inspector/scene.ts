// The page of the inspector's tests: a small world with every kind of value, and ways to change it.
import {
  addComponent,
  ChildOf,
  createAdded,
  createChanged,
  createRemoved,
  createWorld,
  defineComponent,
  getEntity,
  getStore,
  Not,
  query,
  relation,
  runtimeInfo,
  setNames,
  trait,
  types,
  withParams,
} from 'parvi';
import { compile } from 'parvi/compile';
import { mountInspector } from 'parvi/inspector';
import { kernel } from 'parvi/kernel';
import { createCodec } from 'parvi/serialize';
import { stateOf } from '../../../js/core/extension.js';

const MARKUP = '<img src=x onerror=alert(1)>';

const counts = { userCode: 0, changes: 0, frames: 0, pageKeys: 0 };

class Engine {
  power = 450;
  parts = { filter: { wear: 0.5 } };
  constructor() {
    Object.defineProperty(this, 'rpm', { enumerable: true, get: () => ++counts.userCode });
  }
  toString(): string {
    return String(++counts.userCode);
  }
}

const Position = trait({ x: types.f32(), y: types.f32() });
const Body = trait({
  at: types.vec3([1, 2, 3]),
  level: types.u8(5),
  isAwake: types.bool(),
  aim: types.ref(),
});
const Profile = trait({ callSign: 'Badger', kills: 4 });
const Route = trait(() => ({ speed: 2 }));
const Carries = relation({ store: { amount: 1 } });
const Ammo = defineComponent<number[], number>(
  () => [],
  (_, rounds, id, count) => (rounds[id] = count),
);
const Unmade = defineComponent(() => [++counts.userCode]);
const [Frozen, Enemy, Odd] = [trait(), trait(), trait({ [MARKUP]: MARKUP })];
const [Added, Changed, Removed] = [createAdded(), createChanged(), createRemoved()];

const move = kernel([Position, Not(Frozen)], {}, ([position]) => void (position.y = position.y.add(1)));
const rise = compile([Body], {}, ([body]) => void (body.at[1] += 1));
const shout = compile([Profile], {}, ([profile]) => void (profile.callSign = profile.callSign.toUpperCase()));
setNames({ Position, Body, Profile, Route, Carries, Ammo, Engine, Unmade, Frozen, Enemy, move, rise, shout });
setNames({ [MARKUP]: Odd });

const world = createWorld();
// Ids 1 to 100, each with its id as its x. Every tenth is frozen, and every fourth an enemy.
for (let id = 1; id <= 100; id++)
  world.spawn(Position({ x: id }), ...(id % 10 === 0 ? [Frozen] : []), ...(id % 4 === 0 ? [Enemy] : []));
const entity = (id: number) => getEntity(world, id)!;
const hero = entity(1);
hero.add(Body({ aim: entity(50) }), Profile, Route, Engine, Carries(entity(7), { amount: 3 }));
addComponent(world, 1, withParams(Ammo, 30));
entity(2).add(Odd);
for (const [child, parent] of [
  [90, 3],
  [91, 3],
  [95, 91],
])
  entity(child).add(ChildOf(entity(parent)));
world.query(Not(Unmade));

const requestFrame = window.requestAnimationFrame.bind(window);
window.requestAnimationFrame = (callback) => {
  counts.frames++;
  return requestFrame(callback);
};
window.addEventListener('keydown', () => counts.pageKeys++);
const state = stateOf(world, 'a test');

export const scene = {
  ...{ Position, Body, Profile, Route, Carries, Ammo, Engine, Frozen, Enemy, Added, Changed, Removed },
  ...{ world, hero, entity, getStore, query, createWorld, mountInspector, move, rise, shout, counts, MARKUP },
  codec: createCodec({ Position, Frozen, Enemy }),
  violations: [] as string[],
  remove: () => {},
  /** Waits without being counted in `counts.frames`. */
  async frames(count: number, each?: () => void): Promise<void> {
    for (let frame = 0; frame < count; frame++) {
      each?.();
      await new Promise(requestFrame);
    }
  },
  /** What the engine and the wrapper keep for the world. */
  footprint: () => ({
    heapBytes: runtimeInfo().heapBytes,
    stores: state.allStores.size,
    handles: state.handles.filter(Boolean).length,
    isTimingKernels: state.onKernelRun !== undefined,
  }),
};

// The panel is mounted by the page's own script, once a violation has shown that the policy is in force.
await new Promise<void>((resolve) => {
  document.addEventListener('securitypolicyviolation', (event) => {
    if (event.target === document.body) resolve();
    scene.violations.push(`${event.violatedDirective} ${event.sample}`);
  });
  document.body.setAttribute('style', 'color: red');
});
scene.violations.length = 0;
scene.remove = mountInspector(world);
