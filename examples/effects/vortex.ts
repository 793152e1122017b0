import { setNames, types, type World } from 'parvi';
import { f32, particleKernel, vec3 } from 'parvi/kernel';
import { ParticleSystem } from 'parvi/particles';
import { extras, grainOf, showOf, spawnStand, WEIGHTLESS, type Show } from './show.js';

const SPEED = { m: 1, s: -1 } as const;
const ARMS = 3;

// Air that circles the y axis, sinks towards it, and leaves along it in two jets.
const whirl = particleKernel(
  extras,
  { swirl: types.f32(0, SPEED), core: types.f32(0, { m: 1 }), grip: types.f32(0, { s: -1 }) },
  (p, { swirl, core, grip, dt }) => {
    const { x, y, z } = p.position.div(core);
    const reach = x.hypot(z).hypot(1);
    const inCore = reach.mul(reach).sub(1).negate().exp();
    const around = vec3(z, 0, x.negate()).div(reach);
    const inwards = vec3(x, y.mul(f32(1).sub(inCore)), z)
      .div(reach)
      .mul(-0.29);
    const jets = vec3(0, y.mul(40).clamp(-1, 1), 0).mul(inCore).mul(2.2);
    const air = around.add(inwards).add(jets).mul(swirl);
    p.velocity = p.velocity.mix(air, grip.mul(dt).min(1));

    const outer = vec3(0.03, 0.3, 1).mix([0.9, 0.08, 0.55], f32(13).sub(reach).div(7).clamp(0, 1));
    const tint = outer.mix([1.2, 0.55, 0.12], f32(6).sub(reach).div(4).clamp(0, 1));
    p.color = tint.mul(f32(13).sub(y.abs()).div(9).clamp(0, 1));
  },
);
setNames({ whirl });

export function vortex(world: World, count: number): Show {
  const system = new ParticleSystem({
    capacity: count,
    gravity: WEIGHTLESS,
    extras: { color: types.vec3([0, 0, 0]) },
    overLife: { size: { times: [0, 0.12, 0.8, 1], values: [0, 1.3, 1, 0] } },
  });
  const life = { size: grainOf(count), speed: [0, 0.5], lifetime: [5.5, 9] } as const;
  const wheel = spawnStand(world, 0);
  const arm = { ...life, shape: 'sphere', radius: 0.42, rate: (0.75 * count) / 7.25 / ARMS } as const;
  for (let i = 0; i < ARMS; i++) {
    const angle = (2 * Math.PI * i) / ARMS;
    system.addEmitter({
      ...arm,
      follow: wheel.follow,
      position: [5.4 * Math.cos(angle), 0, 5.4 * Math.sin(angle)],
    });
  }
  system.addEmitter({ ...life, shape: 'ring', radius: 5.6, thickness: 0.5, rate: (0.24 * count) / 7.25 });
  system.addForce({ type: 'kernel', kernel: whirl, uniforms: { swirl: 4.2, core: 0.35, grip: 30 } });
  system.addForce({ type: 'turbulence', strength: 9, scale: 1.6, octaves: 2 });

  return showOf(
    'A kernel written in TypeScript is the force here, and also picks the colours.',
    system,
    { opacity: 0.12, stretch: 0.1 * grainOf(count) },
    (time) => wheel.turnTo(0.2 * time),
  );
}
