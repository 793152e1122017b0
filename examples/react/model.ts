import { createActions, ordered, relation, setNames, trait, types, type Entity, type World } from 'parvi';

export const Body = trait({ name: '', hue: 0, level: 0 });
export const Orbit = trait({ radius: types.f32(), angle: types.f32() });
export const Circles = relation({ exclusive: true, autoDestroy: 'orphan' });
/** From the innermost orbit outwards. */
export const Satellites = ordered(Circles);

// The world's own.
export const Selects = relation({ exclusive: true });
export const Paused = trait();
const Census = trait({ born: 0 });

setNames({ Body, Orbit, Circles, Satellites, Selects, Paused, Census });

/** A star, a planet and a moon: how large each is, and between which radii its satellites circle. */
export const LEVELS = [
  { noun: 'star', size: 34, inner: 50, outer: 410 },
  { noun: 'planet', size: 11, inner: 14, outer: 44 },
  { noun: 'moon', size: 4, inner: 0, outer: 0 },
];

const NAMES = [
  'Aurinko',
  'Kipinä',
  'Usva',
  'Helmi',
  'Routa',
  'Siru',
  'Hiven',
  'Myrsky',
  'Pisara',
  'Kaste',
  'Hile',
  'Kajo',
];
const GOLDEN_ANGLE = 137.5;

export const actions = createActions((world) => {
  function addBody(centre?: Entity): Entity {
    world.add(Census);
    const { born } = world.get(Census)!;
    world.set(Census, { born: born + 1 });
    const round = Math.floor(born / NAMES.length);
    const name = NAMES[born % NAMES.length] + (round > 0 ? ` ${round + 1}` : '');
    const level = centre ? centre.get(Body)!.level + 1 : 0;
    const body = world.spawn(Body({ name, hue: 36 + born * GOLDEN_ANGLE, level }), Satellites);
    if (centre) body.add(Orbit({ radius: placeOf(centre, 1), angle: born * 2.4 }), Circles(centre));
    return body;
  }

  return {
    addBody,
    select: (body: Entity) => world.add(Selects(body)),
    togglePause: () => (world.has(Paused) ? world.remove(Paused) : world.add(Paused)),
    startOver: (isPaused: boolean) => {
      world.reset();
      const star = addBody();
      for (const moons of [0, 1, 2, 3]) {
        const planet = addBody(star);
        for (let i = 0; i < moons; i++) addBody(planet);
      }
      world.add(Selects(star));
      if (isPaused) world.add(Paused);
    },
  };
});

/** The radius at a fraction of the way through a body's orbits. */
function placeOf(centre: Entity, fraction: number): number {
  const { inner, outer } = LEVELS[centre.get(Body)!.level];
  return inner + (outer - inner) * fraction;
}

/** Turns each body, and eases it towards the orbit that its place in the list gives it. */
export function step(world: World, seconds: number): void {
  const turning = world.has(Paused) ? 0 : seconds;
  world.query(Orbit).updateEach(([orbit], body) => {
    const centre = body.targetFor(Circles)!;
    const satellites = centre.get(Satellites)!;
    const gap = placeOf(centre, (satellites.indexOf(body) + 1) / satellites.length) - orbit.radius;
    orbit.radius += Math.abs(gap) < 0.1 ? gap : gap * (1 - Math.exp(-6 * seconds));
    orbit.angle = (orbit.angle + (turning * 48) / orbit.radius) % (2 * Math.PI);
  });
}
