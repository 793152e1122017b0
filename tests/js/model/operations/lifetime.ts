import assert from 'node:assert/strict';
import { Reference } from '../reference.js';
import type { Operation, Scene, Step } from '../scene.js';

/** `reset`, or `destroy` and `init`. Listeners hear of every entity going. */
function restart(scene: Scene): Step {
  const { world, api } = scene;
  const isReset = scene.random.oneIn(2);
  const term = scene.real({ op: 'has', kind: scene.kind() });
  return {
    text: isReset ? 'reset()' : 'destroy(), init()',
    isRestart: true,
    act() {
      if (isReset) return world.reset();
      world.destroy();
      assert.deepEqual(
        [world.isInitialized, world.has(term), world.entities.length, api.query(world, [term]).length],
        [false, false, 0, 0],
      );
      assert.throws(() => world.spawn(), /lazy or destroyed/);
      world.init();
    },
    expect() {
      const old = scene.reference;
      const own = old.living.get(0)!;
      old.destroy([...old.living.values()]);
      scene.subscriptions = scene.subscriptions.map((subscription) => {
        const { afterStep, unsubscribe, isLasting } = subscription;
        afterStep({ text: '', act() {}, isGradual: true });
        // Unsubscribing later must not touch the subscriptions that are made from now on.
        return isLasting ? subscription : { unsubscribe, afterStep() {} };
      });
      own.isAlive = false;
      scene.relics = [own, ...old.dead];
      scene.queries = [];
      scene.reference = new Reference(old.excluded);
      if (isReset) scene.reference.capacities = old.capacities;
    },
  };
}

export const lifetime: Operation[] = [{ weight: 1, plan: restart }];
