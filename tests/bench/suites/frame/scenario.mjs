// One frame of a game, apart from any library: what it asks of a scene, and what must come of it.
import { expectSame } from '../../harness/expect.mjs';

export const ENTITIES = 20_000;
const PARENTS = ENTITIES / 10;
const CHILDREN = ENTITIES - PARENTS;
const CHURN = ENTITIES / 100;

// Halves and quarters are exact in 32 bits, so every library must give the same numbers.
export const VELOCITY = { x: 0.5, y: 0.25 };
export const DT = 0.5;

/**
 * One library's world. Every entity has a local position, a velocity and a world position. A parent also has health.
 * @template [Entity=any]
 * @typedef {object} Scene
 * @property {() => Entity} spawnParent
 * @property {(parent: Entity) => Entity} spawnChild
 * @property {(entities: Entity[]) => void} destroy
 * @property {(parent: Entity, health: number) => void} setHealth
 * @property {() => void} move Adds each velocity to its local position.
 * @property {() => void} place Makes each world position the local one, plus that of the parent.
 * @property {() => number} removed How many entities have gone since the last call.
 * @property {() => number} added How many have come.
 * @property {() => number} changed How many have had their health set.
 * @property {() => void} upload Sends the world positions.
 */

/**
 * With `usesRelation`, a child is joined to its parent by the library's relation, which would also take the child
 * along were the parent destroyed. Without, it only keeps the parent's id in a component.
 * @typedef {(write: (view: Float32Array, byteOffset: number) => void, usesRelation: boolean) => Scene} MakeScene
 */

/**
 * @param {MakeScene} makeScene
 * @param {boolean} usesRelation
 * @returns {{ run: () => void, check: () => void }}
 */
export function frames(makeScene, usesRelation) {
  // Stands for the GPU: `writeBuffer` too copies its bytes before it returns.
  const uploaded = new Float32Array((ENTITIES + 1) * 2);
  const scene = makeScene((view, byteOffset) => uploaded.set(view, byteOffset / 4), usesRelation);
  // Each parent starts a step ahead of the next, so that a child placed by the wrong one shows.
  const parents = Array.from({ length: PARENTS }, () => (scene.move(), scene.spawnParent()));
  const children = Array.from({ length: CHILDREN }, (_, i) => scene.spawnChild(parents[i % PARENTS]));
  const births = new Int32Array(CHILDREN);
  expectSame(scene.added(), ENTITIES, 'the number added');
  scene.changed();

  let frame = 0;
  function run() {
    const first = (frame * CHURN) % CHILDREN;
    scene.destroy(children.slice(first, first + CHURN));
    expectSame(scene.removed(), CHURN, 'the number removed');
    for (let i = first; i < first + CHURN; i++) {
      children[i] = scene.spawnChild(parents[i % PARENTS]);
      births[i] = frame;
      scene.setHealth(parents[i % PARENTS], frame + 1);
    }
    scene.move();
    scene.place();
    expectSame(scene.added(), CHURN, 'the number added');
    expectSame(scene.changed(), CHURN, 'the number changed');
    scene.upload();
    frame++;
  }

  function check() {
    run();
    /** @param {number} i */
    const ofParent = (i) => frame + PARENTS - 1 - (i % PARENTS);
    // The zero is the one row that no entity has. Libraries number entities differently, so both sides are sorted.
    const steps = Float32Array.of(
      0,
      ...parents.map((_, i) => ofParent(i)),
      ...births.map((birth, i) => ofParent(i) + frame - birth),
    ).sort();
    [VELOCITY.x, VELOCITY.y].forEach((speed, axis) => {
      const found = uploaded.filter((_, i) => i % 2 === axis).sort();
      const wrong = found.filter((value, i) => value !== steps[i] * speed * DT);
      expectSame(wrong.length, 0, 'the number of wrong uploaded positions');
    });
  }
  return { run, check };
}
