// The step with forces as plain scalar code, a particle at a time, rounded to f32 after each operation.
const f = Math.fround;

/** @typedef {number[]} Vector */
/** @typedef {{ p: Vector, v: Vector, lifetime: number }} Body */
/** @typedef {Record<string, any>} Settings The `settings` of a force, with its defaults filled in. */

/** @type {(a: Vector, b: Vector) => Vector} */
const add = (a, b) => [f(a[0] + b[0]), f(a[1] + b[1]), f(a[2] + b[2])];
/** @type {(a: Vector, factor: number) => Vector} */
const scale = (a, factor) => [f(a[0] * factor), f(a[1] * factor), f(a[2] * factor)];
/** @type {(a: Vector, b: Vector) => Vector} */
const subtract = (a, b) => add(a, scale(b, -1));
/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => f(f(f(a[0] * b[0]) + f(a[1] * b[1])) + f(a[2] * b[2]));
/** @type {(value: number) => number} */
const saturate = (value) => (value > 0 ? Math.min(value, 1) : 0);

/** @type {(seed: number) => () => number} SplitMix64. */
function chance(seed) {
  /** @type {(bits: bigint) => bigint} */
  const mix = (bits) => {
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return bits ^ (bits >> 31n);
  };
  let state = mix(BigInt(seed));
  return () => Number(mix((state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n))) & 0xffffffn) / 2 ** 24;
}

/** @type {(settings: Settings, dt: number, elapsed: number) => (body: Body) => void} */
function turbulence({ strength, scale: size, speed, octaves, seed }, dt, elapsed) {
  const next = chance(seed);
  const waves = Array.from({ length: 6 * octaves }, (_, i) => {
    const fineness = 2 ** Math.floor(i / 6);
    const sign = i % 2 === 1 ? -1 : 1;
    const [short, b] = (i % 12 < 6 ? [0.5257311, 0.8506508] : [0.8506508, 0.5257311]).map(f);
    const a = sign * short;
    const slope = f(2 * next() - 1);
    const square = f(slope * slope);
    const [along, across] = [f(1 - square), 2 * slope].map((top) => f(top / f(1 + square)));
    /** @type {(vector: Vector) => Vector} */
    const turned = (vector) => vector.map((_, axis) => vector[(axis + 3 - (i % 3)) % 3]);
    const heading = turned(scale([0, a, b], f((f(0.75 + 0.5 * next()) * fineness) / f(size))));
    const push = turned(
      scale([along, f(across * b), f(-across * a)], f((f(8.944272) / fineness) * f(strength))),
    );
    const turns = next() + f(0.5 + next()) * sign * fineness * (f(speed) * elapsed);
    return { heading, kick: scale(push, dt), phase: f(turns - Math.floor(turns)) };
  });
  return (body) => {
    for (const { heading, kick, phase } of waves) {
      const turns = f(dot(body.p, heading) + phase);
      const offset = turns - Math.round(turns);
      body.v = add(body.v, scale(kick, f(offset * f(0.5 - Math.abs(offset)))));
    }
  };
}

/** @type {(settings: Settings, dt: number) => (body: Body) => void} */
function wind({ velocity = [0, 0, 0], strength }, dt) {
  const pull = f(f(strength) * dt);
  const air = velocity.map(f);
  return (body) => {
    const gap = subtract(air, body.v).map((part) => (Math.abs(part) < f(1e-12) ? 0 : part));
    body.v = add(body.v, scale(gap, f(pull / f(1 + pull))));
  };
}

/** @type {(settings: Settings, dt: number) => (body: Body) => void} */
function attractor({ position, strength, radius }, dt) {
  return (body) => {
    const towards = subtract(position.map(f), body.p);
    const square = f(dot(towards, towards) + f(f(radius) ** 2));
    body.v = add(body.v, scale(towards, f(f(f(strength) * dt) / f(square * f(Math.sqrt(square))))));
  };
}

/** @type {(settings: Settings) => (body: Body) => void} */
function plane({ position, normal, contact, restitution, friction }) {
  const up = /** @type {Vector} */ (normal).map((part) => f(part / Math.hypot(...normal)));
  const grip = f(f(friction) * f(1 + f(restitution)));
  return (body) => {
    const depth = dot(subtract(position.map(f), body.p), up);
    if (!(depth > 0)) return;
    if (contact === 'kill') return void (body.lifetime = 0);
    body.p = add(body.p, scale(up, depth));
    const impact = -dot(body.v, up);
    if (!(impact > 0)) return;
    const slide = add(body.v, scale(up, impact));
    const lost = saturate(f(f(grip * impact) / f(Math.sqrt(dot(slide, slide)))));
    body.v = add(scale(slide, f(1 - lost)), scale(up, f(impact * f(restitution))));
  };
}

/** @type {Record<string, typeof turbulence>} */
const PUSHES = { drag: wind, wind, attractor, turbulence };

/**
 * @param {Float32Array} before Eight floats a particle.
 * @param {object} step
 * @param {number} step.dt
 * @param {number} step.elapsed The seconds that the forces have run before it.
 * @param {ArrayLike<number>} step.gravity
 * @param {Settings[]} step.forces
 * @returns {{ survivors: Float32Array, origins: number[] }} `origins` has the slot that each came from.
 */
export function referenceEffectStep(before, { dt: seconds, elapsed, gravity, forces }) {
  const dt = f(seconds);
  const active = forces.filter(({ enabled }) => enabled);
  const pushes = active.flatMap((force) => PUSHES[force.type]?.(force, dt, elapsed) ?? []);
  const planes = active.filter(({ type }) => type === 'plane').map(plane);
  const kick = scale(Array.from(gravity, f), dt);
  const pool = before.slice();
  for (let at = 0; at < pool.length; at += 8) {
    const [x, y, z, vx, vy, vz, lifetime] = pool.subarray(at, at + 7);
    const body = { p: [x, y, z], v: add([vx, vy, vz], kick), lifetime: f(lifetime - dt) };
    for (const push of pushes) push(body);
    body.p = add(body.p, scale(body.v, dt));
    for (const collide of planes) collide(body);
    pool.set([...body.p, ...body.v, body.lifetime], at);
  }
  const origins = Array.from({ length: pool.length / 8 }, (_, i) => i);
  for (let i = 0; i < origins.length;) {
    if (pool[origins[i] * 8 + 6] > 0) i++;
    else origins.copyWithin(i, -1).pop();
  }
  const survivors = new Float32Array(origins.length * 8);
  origins.forEach((origin, i) => survivors.set(pool.subarray(origin * 8, origin * 8 + 8), i * 8));
  return { survivors, origins };
}

/**
 * A curve's value for a particle.
 * @param {number[]} times
 * @param {number[]} values
 * @param {number} lifetime What it has left.
 * @param {number} life What it was born with.
 * @returns {number}
 */
export function referenceCurve(times, values, lifetime, life) {
  const age = f(1 - f(lifetime / life));
  return values.map(f).reduce((value, next, stop) => {
    const [from, to] = [f(times[stop - 1]), f(times[stop])];
    const blend = saturate(f(f(age - from) * f(1 / f(to - from))));
    return f(f(value * f(1 - blend)) + f(next * blend));
  });
}
