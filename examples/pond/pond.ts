// The simulation. Only the server runs it.
import { createWorld, trait, type Entity, type World } from 'parvi';
import {
  Chases,
  Clock,
  HEIGHT,
  Koi,
  Pad,
  Pellet,
  Position,
  Ripple,
  RIPPLE_TICKS,
  WIDTH,
} from './protocol.js';

const MOST_PELLETS = 120;
const SIGHT = 420;
const BITE = 14;
const ELBOW_ROOM = 70;

/** The codec does not name it, so it never leaves the server. */
const Swim = trait({ heading: 0, speed: 2, wander: 0 });

const [WHITE, RED, ORANGE, GOLD, BLACK] = ['#f4efe4', '#e0452b', '#f58a2a', '#f2c14e', '#20242e'];
/** Each variety's skin, and then the colours of its patches. */
const VARIETIES = [
  [WHITE, RED],
  [WHITE, RED, RED, BLACK],
  [ORANGE, WHITE],
  [GOLD, ORANGE],
  [RED, BLACK, WHITE],
];

const between = (least: number, most: number): number => least + Math.random() * (most - least);
const anyOf = <T>(items: readonly T[]): T => items[Math.floor(Math.random() * items.length)];

function spot(reach: number, angle = between(0, 2 * Math.PI)): { x: number; y: number } {
  return { x: (WIDTH / 2) * (1 + reach * Math.cos(angle)), y: (HEIGHT / 2) * (1 + reach * Math.sin(angle)) };
}

export function createPond(): World {
  const world = createWorld(Clock);
  for (let i = 0; i < 22; i++) {
    const [skin, ...colours] = anyOf(VARIETIES);
    const patches = [0.08, 0.3, 0.5, 0.68].map((along) => ({
      along: along + between(-0.06, 0.06),
      aside: between(-0.05, 0.05),
      size: between(0.05, 0.11),
      colour: anyOf(colours),
    }));
    const koi = Koi({ length: between(70, 125), skin, patches });
    world.spawn(Position(spot(between(0.1, 0.8))), koi, Swim({ heading: between(0, 7) }));
  }
  for (let i = 0; i < 27; i++) {
    const place = spot(between(0.7, 0.98), [0.9, 2.9, 5.7][i % 3] + (Math.floor(i / 3) - 4) * 0.11);
    world.spawn(
      Position(place),
      Pad({ radius: between(22, 48), turn: between(0, 7), hasFlower: i % 5 === 0 }),
    );
  }
  return world;
}

function splash(world: World, place: { x: number; y: number }): void {
  world.spawn(Position(place), Ripple({ since: world.get(Clock)!.tick }));
}

/** Scatters a handful of food, near a place that a page has named and so may be anywhere. */
export function feed(world: World, { x, y }: { x: number; y: number }): void {
  const near = (value: number, size: number) => Math.min(Math.max(value, 40), size - 40) + between(-35, 35);
  for (let i = 0; i < 5 && world.query(Pellet).length < MOST_PELLETS; i++) {
    const place = { x: near(x, WIDTH), y: near(y, HEIGHT) };
    world.spawn(Position(place), Pellet);
    splash(world, place);
  }
}

/** Chases the nearest pellet in sight, and eats it if it is in reach. */
function hunt(world: World, koi: Entity): void {
  const { x, y } = koi.get(Position)!;
  let [nearest, least]: [Entity | undefined, number] = [undefined, SIGHT];
  for (const pellet of world.query(Pellet)) {
    const place = pellet.get(Position)!;
    const distance = Math.hypot(place.x - x, place.y - y);
    if (distance < least) [nearest, least] = [pellet, distance];
  }
  if (nearest === undefined) return koi.remove(Chases('*'));
  if (least > BITE) return koi.add(Chases(nearest));
  splash(world, nearest.get(Position)!);
  nearest.destroy();
}

export function step(world: World): void {
  const { tick, isPaused } = world.get(Clock)!;
  if (isPaused) return;
  world.set(Clock, { tick: tick + 1 });
  for (const ripple of world.query(Ripple))
    if (tick - ripple.get(Ripple)!.since > RIPPLE_TICKS) ripple.destroy();
  for (const koi of world.query(Koi)) hunt(world, koi);

  const school = world.query(Koi).map((koi) => koi.get(Position)!);
  world.query(Position, Swim).updateEach(([place, swim], koi) => {
    const food = koi.targetFor(Chases)?.get(Position);
    const turnTo = (x: number, y: number, rate: number) => {
      const angle = Math.atan2(y - place.y, x - place.x) - swim.heading;
      swim.heading += rate * Math.atan2(Math.sin(angle), Math.cos(angle));
    };
    const isNearBank = Math.hypot((2 * place.x) / WIDTH - 1, (2 * place.y) / HEIGHT - 1) > 0.8;
    swim.wander = 0.96 * swim.wander + between(-0.008, 0.008);
    swim.heading += swim.wander;
    if (food) turnTo(food.x, food.y, 0.16);
    else if (isNearBank) turnTo(WIDTH / 2, HEIGHT / 2, 0.018);
    for (const { x, y } of school) {
      const distance = Math.hypot(x - place.x, y - place.y);
      if (distance > 0 && distance < ELBOW_ROOM) turnTo(2 * place.x - x, 2 * place.y - y, 0.02);
    }
    swim.speed += 0.06 * ((food ? 5 : 1.8) - swim.speed);
    place.x += swim.speed * Math.cos(swim.heading);
    place.y += swim.speed * Math.sin(swim.heading);
  });
}
