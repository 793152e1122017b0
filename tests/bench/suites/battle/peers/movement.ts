// The example's `decide`, `move` and `aim`, with their helpers written out so that nothing is allocated.
import * as stats from '../../../../../examples/battle/sim/stats.js';
import * as terrain from '../../../../../examples/battle/sim/terrain.js';
import { NONE, type Columns } from './storage.js';

// V8 compiles a module's own constants into the code, but loads an import each time.
const { STATS } = stats;
const { FLOW, HEIGHTS } = terrain;
const { advance: ADVANCE, chase: CHASE, attack: ATTACK, retreat: RETREAT } = stats.STATE;
const { tick, healing, rallyAt, retreatBelow, braking, climbing, separation, turretAgility } = stats.RULES;
const { half, cell, corners, edge } = terrain.MAP;
const PER_CELL = 1 / cell;

type Ids = ArrayLike<number>;

export function createMovement({ Unit, Body, Crowd, Target, Turret, Transform }: Columns): {
  /** For units of one kind. Returns how many of them attack. */
  move(ids: Ids, kind: number): number;
  aim(ids: Ids): void;
} {
  const { team, state: states, health } = Unit;
  const { x: xs, z: zs, headingX, headingZ } = Body;
  const { pushX, pushZ, blocked } = Crowd;
  const { enemy, dx: toEnemyX, dz: toEnemyZ } = Target;
  const { hull, aimX, aimZ } = Turret;
  const { x: atX, y: atY, z: atZ, qx, qy, qz, qw } = Transform;

  function move(ids: Ids, kind: number): number {
    const { health: fullHealth, range, speed: topSpeed, agility, isVehicle } = STATS[kind];
    let attackers = 0;
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      let state = states[id];
      let goalX = 0;
      let goalZ = 0;
      if (state === RETREAT) {
        health[id] += fullHealth * healing * tick;
        if (health[id] >= fullHealth * rallyAt) state = ADVANCE;
      } else if (health[id] < fullHealth * retreatBelow) {
        state = RETREAT;
      } else if (enemy[id] === NONE) {
        state = ADVANCE;
      } else {
        const squared = toEnemyX[id] * toEnemyX[id] + toEnemyZ[id] * toEnemyZ[id];
        state = squared > range * range ? CHASE : ATTACK;
        const scale = 1 / Math.sqrt(squared + 1e-6);
        goalX = toEnemyX[id] * scale;
        goalZ = toEnemyZ[id] * scale;
      }
      states[id] = state;

      const u = (xs[id] + half) * PER_CELL;
      const v = (zs[id] + half) * PER_CELL;
      const corner = (v | 0) * corners + (u | 0);
      if (state === ADVANCE || state === RETREAT) {
        const at = (team[id] * corners * corners + corner) * 2;
        goalX = state === RETREAT ? -FLOW[at] : FLOW[at];
        goalZ = state === RETREAT ? -FLOW[at + 1] : FLOW[at + 1];
      }
      let hx = headingX[id];
      let hz = headingZ[id];
      if (state !== ATTACK || !isVehicle) {
        if (hx * goalX + hz * goalZ < -0.9) {
          goalX = hz;
          goalZ = -hx;
        }
        hx += (goalX - hx) * agility;
        hz += (goalZ - hz) * agility;
        const scale = 1 / Math.sqrt(hx * hx + hz * hz);
        headingX[id] = hx *= scale;
        headingZ[id] = hz *= scale;
      }

      const a = HEIGHTS[corner];
      const b = HEIGHTS[corner + 1];
      const c = HEIGHTS[corner + corners];
      const d = HEIGHTS[corner + corners + 1];
      const near = a + (b - a) * (u - (u | 0));
      const far = c + (d - c) * (u - (u | 0));
      const slopeX = (b - a + (d - c - b + a) * (v - (v | 0))) * PER_CELL;
      const slopeZ = (far - near) * PER_CELL;
      let speed = 0;
      if (state === ATTACK) {
        attackers++;
      } else {
        // Half of `|a| + a` is `max(0, a)` with no branch to mispredict.
        const climb = slopeX * hx + slopeZ * hz;
        const freedom = 1 - blocked[id] * braking;
        speed = (topSpeed * (Math.abs(freedom) + freedom)) / (2 + (Math.abs(climb) + climb) * climbing);
      }
      const dx = (hx * speed + pushX[id] * separation) * tick;
      const dz = (hz * speed + pushZ[id] * separation) * tick;
      const x = xs[id] + dx;
      const z = zs[id] + dz;
      atX[id] = xs[id] = x > edge ? edge : x < -edge ? -edge : x;
      atZ[id] = zs[id] = z > edge ? edge : z < -edge ? -edge : z;
      atY[id] = near + (far - near) * (v - (v | 0)) + slopeX * dx + slopeZ * dz;

      // The example picks by the sign of z, which is hard to predict. This gives the same rotation.
      const y = hz < -0.99 ? 1 - hz : hx;
      const w = hz < -0.99 ? hx : 1 + hz;
      if (isVehicle) {
        const steepness = slopeX * slopeX + slopeZ * slopeZ;
        const up = 1 + Math.sqrt(1 + steepness);
        const scale = 1 / Math.sqrt((up * up + steepness) * (y * y + w * w));
        qx[id] = (-slopeZ * w - slopeX * y) * scale;
        qy[id] = up * y * scale;
        qz[id] = (slopeX * w - slopeZ * y) * scale;
        qw[id] = up * w * scale;
      } else {
        const scale = 1 / Math.sqrt(y * y + w * w);
        qy[id] = y * scale;
        qw[id] = w * scale;
      }
    }
    return attackers;
  }

  function aim(ids: Ids): void {
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      const parent = hull[id];
      const hx = headingX[parent];
      const hz = headingZ[parent];
      let goalX = hx;
      let goalZ = hz;
      if (enemy[parent] !== NONE) {
        const scale = 1 / Math.sqrt(toEnemyX[parent] ** 2 + toEnemyZ[parent] ** 2 + 1e-6);
        goalX = toEnemyX[parent] * scale;
        goalZ = toEnemyZ[parent] * scale;
      }
      let x = aimX[id];
      let z = aimZ[id];
      if (x * goalX + z * goalZ < -0.9) {
        goalX = z;
        goalZ = -x;
      }
      x += (goalX - x) * turretAgility;
      z += (goalZ - z) * turretAgility;
      const scale = 1 / Math.sqrt(x * x + z * z);
      aimX[id] = x *= scale;
      aimZ[id] = z *= scale;
      const localX = x * hz - z * hx;
      const localZ = x * hx + z * hz;
      const y = localZ < 0 ? 1 - localZ : localX;
      const w = localZ < 0 ? localX : 1 + localZ;
      const unit = 1 / Math.sqrt(y * y + w * w);
      qy[id] = y * unit;
      qw[id] = w * unit;
    }
  }

  return { move, aim };
}
