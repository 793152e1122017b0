import { setNames, trait, type World } from 'parvi';
import { ParticleSystem } from 'parvi/particles';
import { extras, grainOf, showOf, type Show } from './show.js';

const GROUND = -4;
const SECONDS_BETWEEN_ROCKETS = 0.55;
const STARS = 90;
const GOLD = [1, 0.42, 0.08];
const COLORS = [[1, 0.06, 0.3], [0.04, 0.45, 1], GOLD, [0.1, 0.9, 0.35], [0.45, 0.12, 1]];

const Position = trait({ x: 0, y: 0, z: 0 });
const Flight = trait({ vx: 0, vy: 0, vz: 0, drag: 0, secondsLeft: 0 });
/** What happens when a flight ends. */
const Fuse = trait(() => ({ fire: () => {} }));
setNames({ Position, Flight, Fuse });

const between = (from: number, to: number) => from + (to - from) * Math.random();

export function rockets(world: World, count: number): Show {
  const system = new ParticleSystem({
    capacity: count,
    gravity: [0, -0.9, 0],
    extras,
    overLife: {
      size: [2.6, 1, 0.4, 0],
      color: [
        [1.3, 1.6, 1.6],
        [1, 1, 1],
        [1, 0.6, 0.6],
      ],
    },
  });
  system.addForce({ type: 'drag', strength: 2.2 });
  system.addForce({ type: 'turbulence', strength: 0.35, scale: 1.2 });
  system.addForce({ type: 'plane', position: [0, GROUND, 0], restitution: 0.4, friction: 0.3 });
  const size = 0.5 * grainOf(count);
  const flash = system.addEmitter({
    size,
    shape: 'sphere',
    radius: 0.05,
    speed: [0, 2.2],
    lifetime: [0.3, 1.2],
  });

  /** Spawns an entity that an emitter follows for as long as it flies. */
  function launch(
    from: object,
    flight: object,
    color: number[],
    rate: number,
    onEnd?: (at: { x: number; y: number; z: number }) => void,
  ) {
    const entity = world.spawn(Position(from), Flight(flight));
    const follow = { entity, trait: Position };
    const trail = system.addEmitter({
      follow,
      rate,
      size,
      speed: [0, 0.06],
      lifetime: [0.4, 1.7],
      extras: { color },
    });
    const fire = () => {
      trail.remove();
      onEnd?.(entity.get(Position)!);
    };
    entity.add(Fuse({ fire }));
  }

  let launched = 0;
  function launchRocket(): void {
    const color = COLORS[launched % COLORS.length];
    const heading = 2.4 * launched++;
    const flight = { vx: 2.6 * Math.cos(heading), vy: between(5.5, 8), vz: 2.6 * Math.sin(heading) };
    launch({ y: GROUND }, { ...flight, drag: 0.5, secondsLeft: 1.2 }, GOLD, count / 120, (at) => {
      flash.set({ position: [at.x, at.y, at.z], extras: { color } });
      flash.burst(Math.round(count / 60));
      const speed = between(3, 4.6);
      // The golden angle spreads the stars evenly over a sphere.
      for (let star = 0; star < STARS; star++) {
        const up = 1 - (2 * star + 1) / STARS;
        const out = speed * Math.sqrt(1 - up * up);
        const velocity = { vx: out * Math.cos(2.4 * star), vy: speed * up, vz: out * Math.sin(2.4 * star) };
        launch(at, { ...velocity, drag: 1.7, secondsLeft: between(1, 1.6) }, color, count / 270);
      }
    });
  }

  function direct(time: number, dt: number): void {
    if (time > launched * SECONDS_BETWEEN_ROCKETS) launchRocket();
    world.query(Position, Flight, Fuse).updateEach(([position, flight, fuse], entity) => {
      const kept = Math.exp(-flight.drag * dt);
      position.x += (flight.vx *= kept) * dt;
      position.y += (flight.vy = flight.vy * kept - 1.2 * dt) * dt;
      position.z += (flight.vz *= kept) * dt;
      if ((flight.secondsLeft -= dt) > 0) return;
      fuse.fire();
      entity.destroy();
    });
  }

  return showOf(
    'Each rocket and each star is an entity, with an emitter that follows it.',
    system,
    { opacity: 0.35 },
    direct,
  );
}
