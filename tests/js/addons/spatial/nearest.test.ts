import { createWorld, query, trait, types, universe } from 'parvi';
import { collect, compile } from 'parvi/compile';
import { spatialIndex } from 'parvi/spatial';
import { afterEach, describe, expect, it } from 'vitest';
import { Random } from '../../model/random.js';
import * as brute from './brute-force.js';
import { LAYOUTS, Scene, Single } from './scene.js';
import { SHAPES } from './shapes.js';

afterEach(() => universe.reset());

// The engine has a faster search for this case, which leaves close calls to the general one.
describe('nearest with no test gives what brute force gives', () => {
  /** Each entity asks from its own place, from beside it or from far outside, with a range of its own. */
  const question = (id: number, at: number[], size: number, away: number) => ({
    point: [Math.fround(at[0] + Math.fround(size * away)), at[1], at[2]],
    range: id % 29 === 0 ? Infinity : Math.fround(size * ((id % 6) - 1)),
  });

  it.each(Object.keys(SHAPES))('on %s', (shape) => {
    const { size } = SHAPES[shape];
    const scene = new Scene(new Random(shape.length), SHAPES[shape]);
    for (const [name, layout] of Object.entries(LAYOUTS)) {
      const { index, dimensions } = layout;
      const ask = compile(
        [Single],
        { index, dimensions, size, question, AWAY: [0, 0.375, 9, 400], found: collect.ids() },
        ([{ x, y, z }], { index, dimensions, size, question, AWAY, found }, self) => {
          // The first search puts the entities in the index's order, as in a game.
          for (const away of AWAY) {
            const { point, range } = question(self.id(), [x, y, z], size, away);
            found.add(index.nearest(dimensions === 2 ? [point[0], point[1]] : point, range)?.id() ?? 0);
          }
        },
        { mode: 'compiled' },
      );
      scene.spawn(Math.max(0, 300 - query(scene.world, [Single]).length));
      scene.update(layout);
      scene.change();
      const { found } = ask.runSync(scene.world);

      const balls = scene.balls(layout);
      const expected: number[] = [];
      scene.world.query(Single).readEach(([{ x, y, z }], entity) => {
        for (const away of [0, 0.375, 9, 400]) {
          const { point, range } = question(entity.id(), [x, y, z], size, away);
          const at = point.slice(0, dimensions);
          expected.push(
            range >= 0 && at.every(Number.isFinite) ? (brute.nearest(balls, at, 1, range)[0] ?? 0) : 0,
          );
        }
      });
      expect(found.join(), name).toBe(expected.join());
    }
  });
});

it('keeps the rows of an entity that finds nothing to read from, and writes those of the others', () => {
  const Body = trait({ at: types.vec2(), mark: types.u8(), toward: types.vec3(), frame: types.mat4() });
  const Beacon = trait();
  const [bodies, beacons] = [[Body], [Body, Beacon]].map((terms) =>
    spatialIndex(terms, { at: [Body, 'at'] }),
  );
  const system = compile(
    [Body],
    { bodies, beacons, Body },
    ([body], { bodies, beacons, Body }) => {
      for (const other of bodies.within(body.at, 0)) body.mark = other.id() + 100;
      const { at } = beacons.nearest(body.at, 20)!.get(Body)!;
      body.toward = [at[0] - body.at[0], 0, 0];
      body.frame[12] = body.at[0];
    },
    { mode: 'compiled' },
  );
  const world = createWorld();
  const places = Array.from({ length: 41 }, (_, i) => (i * 17) % 41);
  const entities = places.map((x) => world.spawn(Body({ at: [x, 0], mark: x, toward: [x, x, x] })));
  entities[0].add(Beacon);
  for (const index of [bodies, beacons]) index.update(world);

  expect(() => system.runSync(world)).toThrow('reads through undefined');
  const rows = entities
    .map((it) => it.get(Body)!)
    .map(({ mark, toward, frame }) => [mark, ...toward, frame[12]]);
  expect(rows).toEqual(places.map((x, i) => (x > 20 ? [x, x, x, x, 0] : [i + 101, 0 - x, 0, 0, x])));
});
