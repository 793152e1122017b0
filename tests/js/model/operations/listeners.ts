import assert from 'node:assert/strict';
import type { Entity } from 'parvi';
import { hasData, show } from '../kinds.js';
import { labelOf, type Happening } from '../reference.js';
import type { Operation, Scene, Step } from '../scene.js';
import { peek, showTerms, trackingIn, type Selector } from '../terms.js';
import { someQuery } from './queries.js';

const HOOKS = { add: 'onAdd', remove: 'onRemove', change: 'onChange' } as const;

/** A hook must hear of just what the reference did, and read the same data as it does. */
function hook(scene: Scene): Step {
  const event = scene.random.pick(['add', 'remove', 'change'] as const);
  const selector: Selector = scene.random.oneIn(3) ? scene.concrete() : { op: 'has', kind: scene.kind() };
  const { kind } = selector;
  const term = selector.op === 'has' && scene.random.oneIn(2) ? kind.real : scene.real(selector);
  const text = `${HOOKS[event]}(${showTerms([selector])})`;
  const heard: string[] = [];
  const listener = (entity: Entity, target?: Entity) => {
    const held = target ? kind.real(target) : kind.real;
    const record = hasData(kind) ? entity.get(held) : entity.has(held) && {};
    heard.push(`${labelOf(entity)} ${target && labelOf(target)} ${show(record)}`);
  };
  const concerns = (it: Happening) =>
    it.event === event && it.kind === kind && (selector.op !== 'pair' || it.target === selector.target);
  const afterStep = () => {
    const due = scene.reference.happenings
      .filter(concerns)
      .map(({ being, target, record }) => `${being.label} ${target?.label} ${show(record)}`);
    assert.deepEqual({ [text]: heard.splice(0).sort() }, { [text]: due.sort() });
  };
  const follows = event === 'change' ? kind : undefined;
  return {
    text,
    act: () =>
      scene.subscriptions.push({
        unsubscribe: scene.world[HOOKS[event]](term, listener),
        follows,
        afterStep,
      }),
  };
}

function lifecycleHook(scene: Scene): Step {
  const [event, name] = scene.random.pick([
    ['spawn', 'onSpawn'],
    ['destroy', 'onDestroy'],
  ] as const);
  const heard: string[] = [];
  const listener = (entity: Entity) => heard.push(entity.isAlive() ? labelOf(entity) : 'a dead entity');
  const afterStep = () => {
    const due = scene.reference.happenings.filter((it) => it.event === event).map((it) => it.being.label);
    assert.deepEqual({ [name]: heard.splice(0).sort() }, { [name]: due.sort() });
  };
  return {
    text: `${name}()`,
    act: () => scene.subscriptions.push({ unsubscribe: scene.world[name](listener), afterStep }),
  };
}

/** What observers hear must lead from the matches before a step to the matches after it. */
function observe(scene: Scene): Step {
  const terms = someQuery(scene);
  const real = terms.map((term) => scene.real(term));
  const text = `observe(${showTerms(terms)})`;
  const tracking = trackingIn(terms);
  const followed = tracking.flatMap(({ tracker, kinds }) => (tracker.event === 'change' ? kinds : []));
  const matching = () => new Set(peek(scene.reference, terms).map((being) => being.label));
  let before = new Set<string>();
  let heard: [label: string, entered: boolean][] = [];

  const checkStatic = (step: Step, after: Set<string>) => {
    const inside = new Set(before);
    for (const [label, entered] of heard) {
      assert.ok(!entered || label !== step.dying?.label, `${label} entered ${text} while dying`);
      assert.notEqual(
        inside.has(label),
        entered,
        `${text} heard twice that ${label} ${entered ? 'came' : 'left'}`,
      );
      inside[entered ? 'add' : 'delete'](label);
    }
    assert.deepEqual({ [text]: [...inside].sort() }, { [text]: [...after].sort() });
    if (step.isGradual) return;
    assert.equal(new Set(heard.map(([label]) => label)).size, heard.length, `${text} saw a half-made change`);
  };
  const checkTracking = (step: Step, after: Set<string>) => {
    const { living, happenings } = scene.reference;
    const changes = happenings.filter(({ event, kind }) => event === 'change' && followed.includes(kind!));
    // A run takes entities out of the query without a word.
    const canLeave = happenings.length > 0;
    for (const being of living.values()) {
      const { label } = being;
      const events = heard.filter(([subject]) => subject === label).map(([, entered]) => entered);
      const enters = after.has(label) && (!before.has(label) || changes.some((it) => it.being === being));
      const leaves = canLeave && before.has(label) && !after.has(label);
      if (step.isGradual) assert.ok(!enters || events.includes(true), `${text} missed ${label}`);
      else assert.deepEqual([text, label, events], [text, label, enters || leaves ? [enters] : []]);
    }
  };

  return {
    text,
    act() {
      const stops = [
        scene.world.onQueryAdd(real, (entity) => heard.push([labelOf(entity), true])),
        scene.world.onQueryRemove(real, (entity) => heard.push([labelOf(entity), false])),
      ];
      before = matching();
      scene.subscriptions.push({
        unsubscribe: () => stops.forEach((stop) => stop()),
        afterStep(step) {
          const after = matching();
          (tracking.length > 0 ? checkTracking : checkStatic)(step, after);
          [before, heard] = [after, []];
        },
      });
    },
  };
}

export function unsubscribe({ subscriptions, random }: Scene): Step | undefined {
  if (subscriptions.length === 0) return undefined;
  const index = random.below(subscriptions.length);
  return { text: `unsubscribe(${index})`, act: () => subscriptions.splice(index, 1)[0].unsubscribe() };
}

export const listeners: Operation[] = [
  { weight: 6, plan: hook },
  { weight: 1, plan: lifecycleHook },
  { weight: 4, plan: observe },
  { weight: 8, plan: unsubscribe },
];
