// Each system twice: as a kernel's callback, and as the plain loop that one would write for speed.

export const DT = 1 / 60;

/** @typedef {Record<string, Float32Array>} Columns */
/** @typedef {import('parvi/kernel').Scalar} Scalar */
/** @typedef {Record<string, any>} Nodes */

/**
 * @typedef {object} System
 * @property {'f32' | 'vec3'} type Three scalar fields in each trait, or one vector.
 * @property {(records: Nodes[], uniforms: { dt: Scalar }) => void} record
 * @property {(p: Columns, v: Columns, ids: Uint32Array, dt: number) => void} loop A dense loop needs no ids
 *   but the last.
 */

/** @type {System['record']} */
function recordMove([p, v], { dt }) {
  for (const axis of Object.keys(p)) p[axis] = p[axis].add(v[axis].mul(dt));
}

/** @type {System} */
export const move = {
  type: 'f32',
  record: recordMove,
  loop({ x, y, z }, { x: vx, y: vy, z: vz }, ids, dt) {
    for (let i = 1, last = ids.length; i <= last; i++) {
      x[i] += vx[i] * dt;
      y[i] += vy[i] * dt;
      z[i] += vz[i] * dt;
    }
  },
};

/** @type {System} */
export const moveVectors = {
  type: 'vec3',
  record: recordMove,
  loop({ xyz: p }, { xyz: v }, ids, dt) {
    for (let i = 3, end = 3 * (ids.length + 1); i < end; i += 3) {
      p[i] += v[i] * dt;
      p[i + 1] += v[i + 1] * dt;
      p[i + 2] += v[i + 2] * dt;
    }
  },
};

/** @type {System} */
export const moveSome = {
  type: 'f32',
  record: recordMove,
  loop({ x, y, z }, { x: vx, y: vy, z: vz }, ids, dt) {
    for (let at = 0; at < ids.length; at++) {
      const i = ids[at];
      x[i] += vx[i] * dt;
      y[i] += vy[i] * dt;
      z[i] += vz[i] * dt;
    }
  },
};

/**
 * A softened pull towards the origin, with drag: 6 + 4 operations for the pull, 2 for the drag, and 6 an axis.
 * @type {System}
 */
export const orbit = {
  type: 'f32',
  record([p, v], { dt }) {
    const square = p.x.mul(p.x).add(p.y.mul(p.y)).add(p.z.mul(p.z)).add(1);
    const pull = dt.div(square.sqrt().mul(square)).mul(50);
    const drag = pull.mul(-0.01).add(1);
    for (const axis of ['x', 'y', 'z']) {
      v[axis] = v[axis].mul(drag).sub(p[axis].mul(pull)).add(0.001);
      p[axis] = p[axis].add(v[axis].mul(dt));
    }
  },
  loop({ x, y, z }, { x: vx, y: vy, z: vz }, ids, dt) {
    for (let i = 1, last = ids.length; i <= last; i++) {
      const px = x[i];
      const py = y[i];
      const pz = z[i];
      const square = px * px + py * py + pz * pz + 1;
      const pull = (dt / (Math.sqrt(square) * square)) * 50;
      const drag = pull * -0.01 + 1;
      x[i] = px + (vx[i] = vx[i] * drag - px * pull + 0.001) * dt;
      y[i] = py + (vy[i] = vy[i] * drag - py * pull + 0.001) * dt;
      z[i] = pz + (vz[i] = vz[i] * drag - pz * pull + 0.001) * dt;
    }
  },
};

/** @type {System} */
export const sway = {
  type: 'f32',
  record([p, v], { dt }) {
    p.x = p.x.add(v.x.sin().mul(dt));
    p.y = p.y.add(v.y.cos().mul(dt));
    p.z = p.z.add(v.z.mul(0.1).exp().mul(dt));
  },
  loop({ x, y, z }, { x: vx, y: vy, z: vz }, ids, dt) {
    for (let i = 1, last = ids.length; i <= last; i++) {
      x[i] += Math.sin(vx[i]) * dt;
      y[i] += Math.cos(vy[i]) * dt;
      z[i] += Math.exp(vz[i] * 0.1) * dt;
    }
  },
};
