// Drops 10,000 balls, with their data in TypedArrays over the engine's memory.
// After `npm install`: node examples/node/buffer-traits.mjs
import { createWorld, getStore, Not, query, trait, types } from 'parvi';

const STEP_SECONDS = 1 / 60;
const GRAVITY = 9.81;

const Body = trait({ height: types.f32(), speed: types.f32() }, { capacity: 16_384 });
const Landed = trait();

const world = createWorld();
world.spawnMany(10_000, Body);

// Records work as they do for any trait.
world.query(Body).updateEach(([body], _entity, index) => {
  body.height = 1 + (index % 100);
});

const store = getStore(world, Body);
for (let step = 1; world.queryFirst(Body, Not(Landed)); step++) {
  // Growth would replace the columns, so take them from the store in each step.
  const { height, speed } = store;
  const falling = query(world, [Body, Not(Landed)]);
  for (const id of falling) {
    speed[id] += GRAVITY * STEP_SECONDS;
    height[id] = Math.max(0, height[id] - speed[id] * STEP_SECONDS);
  }
  const landing = falling.filter((id) => height[id] === 0);
  world.addMany(landing, Landed);
  if (step % 60 === 0) console.log(`After ${step / 60} s, ${falling.length - landing.length} are falling.`);
}

console.log(`All ${query(world, [Landed]).length} have landed.`);
world.destroy();
