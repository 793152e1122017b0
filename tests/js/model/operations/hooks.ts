import assert from 'node:assert/strict';
import type { LifecycleEvent, World } from 'parvi';
import type { Ledger } from '../components.js';
import { show, type Kind } from '../kinds.js';
import type { Operation, Scene, Step } from '../scene.js';

/** Whether the hooks have filled the stores of an entity and of the new entities below it. */
function isSetUp(scene: Scene, eid: number): boolean {
  const { api, world, run, reference } = scene;
  const held = run.kinds.filter(
    (it) => it.hasLedger && !it.isRelation && api.hasComponent(world, eid, it.real),
  );
  const children = api.query(world, [api.ChildOf(eid)]).filter((id) => !reference.living.has(id));
  return (
    held.every(({ real }) => (api.getStore(world, real) as Ledger).has(eid)) &&
    children.every((child) => child === eid || isSetUp(scene, child))
  );
}

/** Subscribes a hook that serves every world, and passes on what it hears of the scene's. */
export function subscribeHook(
  { api, world }: Scene,
  event: 'add' | 'remove',
  kind: Kind,
  hear: (eid: number, detail: unknown, store: unknown) => void,
): () => void {
  return (event === 'add' ? api.onAdd : (api.onRemove as any))(kind.real, (from: World, ...args: any[]) => {
    const [store, eid, detail] = kind.isPrefab ? [undefined, ...args] : args;
    if (from === world) hear(eid, detail, store);
  });
}

/** A hook must hear of each add with its final params, and of each remove with its `reset`. */
function hook(scene: Scene): Step {
  const { api, world, random } = scene;
  const [event, kind] = [random.pick(['add', 'remove'] as const), scene.anyKind()];
  const text = `${event} hook of ${kind.name}`;
  const term = scene.real({ op: 'has', kind });
  const isShown = event === 'remove' || kind.takesParams || kind.isClass;
  const heard: string[] = [];
  const hear = (eid: number, detail: unknown, store: unknown) => {
    heard.push(`${eid} ${isShown && show(detail)}`);
    if (!api.hasComponent(world, eid, term)) heard.push('an entity without it');
    if (!kind.isRelation && !kind.isPrefab && store !== api.getStore(world, term))
      heard.push('another store');
    if (kind.recipe && event === 'add' && !isSetUp(scene, eid)) heard.push('an instance that is not set up');
  };
  const afterStep = () => {
    const due = scene.reference.happenings
      .filter((it) => it.event === event && it.kind === kind)
      .map(({ being, given, record, reset }) => {
        const params = kind.isClass ? record : given;
        return `${being.id} ${isShown && show(event === 'add' ? params : reset)}`;
      });
    assert.deepEqual({ [text]: heard.splice(0).sort() }, { [text]: due.sort() });
  };
  return {
    text,
    act: () =>
      scene.subscriptions.push({
        unsubscribe: subscribeHook(scene, event, kind, hear),
        afterStep,
        isLasting: true,
      }),
  };
}

function targetHook(scene: Scene): Step {
  const { api, world } = scene;
  const kind = scene.relation();
  const text = `onTargetRemoved(${kind.name})`;
  const heard: string[] = [];
  const hear = (from: World, eid: number, target: number) => {
    if (from === world)
      heard.push(api.hasComponent(world, eid, kind.real(target)) ? `${eid}>${target}` : '?');
  };
  const afterStep = () => {
    const left = heard.splice(0);
    for (const { event, kind: lost, being, target, targetGoes } of scene.reference.happenings) {
      if (event !== 'remove' || lost !== kind || !targetGoes) continue;
      const index = left.indexOf(`${being.id}>${target!.id}`);
      if (index >= 0) left.splice(index, 1);
      else assert.equal(targetGoes, 'perhaps', `${text} missed ${being.label} losing ${target!.label}`);
    }
    assert.deepEqual({ [text]: left }, { [text]: [] });
  };
  return {
    text,
    act: () =>
      scene.subscriptions.push({
        unsubscribe: api.onTargetRemoved(kind.real, hear),
        afterStep,
        isLasting: true,
      }),
  };
}

/** A queue must give the events of each call in turn, and those of one pair or component in their order. */
function eventQueue(scene: Scene): Step {
  const { api, world, random } = scene;
  const kinds = random.several(1, 3, () => scene.anyKind());
  const text = `createEventQueue(${kinds.map(({ name }) => name).join(', ')})`;
  const subjectOf = ({ eid, component, target }: LifecycleEvent) =>
    `${eid} ${kinds.find(({ real }) => real === component)!.name} ${target}`;
  const showCall = (events: LifecycleEvent[]) =>
    events
      .map((event) => [subjectOf(event), event.type])
      .sort(([a], [b]) => Number(a > b) - Number(a < b))
      .join('; ');
  const act = () => {
    const queue = api.createEventQueue(
      world,
      kinds.map(({ real }) => real),
    );
    const calls: LifecycleEvent[][] = [];
    const afterStep = () => {
      calls.push(
        scene.reference.happenings.flatMap(({ event: type, kind, being, target }) =>
          (type === 'add' || type === 'remove') && kinds.includes(kind!)
            ? { type, eid: being.id, component: kind!.real, target: target?.id }
            : [],
        ),
      );
      if (!random.oneIn(3)) return;
      const drained = queue.drain();
      for (const due of calls.splice(0))
        assert.equal(showCall(drained.splice(0, due.length)), showCall(due), text);
      assert.equal(showCall(drained), '', text);
    };
    scene.subscriptions.push({ unsubscribe: () => queue.dispose(), afterStep, isLasting: true });
  };
  return { text, act };
}

/** The subscriptions that outlast a restart. */
export const hooks: Operation[] = [
  { weight: 6, plan: hook },
  { weight: 2, plan: targetHook },
  { weight: 2, plan: eventQueue },
];
