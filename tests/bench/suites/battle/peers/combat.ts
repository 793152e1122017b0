// The example's `fire`, `fly`, `strike` and `die`.
import * as stats from '../../../../../examples/battle/sim/stats.js';
import { MODEL } from '../scenario.js';
import type { Army } from './army.js';
import { NONE, type Storage } from './storage.js';

const { STATS, TICK } = stats;
const ATTACK = stats.STATE.attack;

type Ids = ArrayLike<number>;

/** Where a shot landed or a unit died, and whose it was. */
export interface BattleEvent {
  x: number;
  y: number;
  z: number;
  team: number;
  kind: number;
}

export function createCombat(
  storage: Storage,
  armies: Army[],
): {
  /** Lists the units that shoot in this tick. */
  reload(ids: Ids, shooters: number[]): void;
  fire(shooter: number): void;
  /** Lists the shots that have arrived. */
  fly(ids: Ids, landed: number[]): void;
  strike(shot: number): BattleEvent;
  /** Lists the units that have no health left. */
  findDead(ids: Ids, dead: number[]): void;
  die(unit: number): BattleEvent;
} {
  const { Unit, Target, Shot, Path, Transform, Paint } = storage.columns;
  const { state, health, reload: untilReloaded } = Unit;
  const { progress, pace, kind: shotKind } = Shot;
  const { fromX, fromY, fromZ, toX, toY, toZ } = Path;
  const { x: atX, y: atY, z: atZ, qx, qy, qz, qw } = Transform;

  function reload(ids: Ids, shooters: number[]): void {
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      if (untilReloaded[id] > 0) untilReloaded[id] -= TICK;
      if (state[id] === ATTACK && untilReloaded[id] <= 0) shooters.push(id);
    }
  }

  function fire(shooter: number): void {
    const { reload, muzzle, shotSpeed, blast } = STATS[Unit.kind[shooter]];
    const enemy = Target.enemy[shooter];
    const id = storage.spawn(blast > 0 ? MODEL.shell : MODEL.bullet, Unit.team[shooter]);
    Shot.team[id] = Unit.team[shooter];
    shotKind[id] = Unit.kind[shooter];
    Shot.enemy[id] = enemy;
    Shot.enemySerial[id] = Unit.serial[enemy];
    progress[id] = 0;
    pace[id] = (shotSpeed * TICK) / (Math.sqrt(Target.dx[shooter] ** 2 + Target.dz[shooter] ** 2) + 1);
    fromX[id] = atX[shooter];
    fromY[id] = atY[shooter] + muzzle;
    fromZ[id] = atZ[shooter];
    toX[id] = atX[enemy];
    toY[id] = atY[enemy] + 0.8;
    toZ[id] = atZ[enemy];
    Transform.scaleX[id] = Transform.scaleY[id] = Transform.scaleZ[id] = 1;
    Paint.red[id] = Paint.red[shooter];
    Paint.green[id] = Paint.green[shooter];
    Paint.blue[id] = Paint.blue[shooter];
    untilReloaded[shooter] = reload;
  }

  function fly(ids: Ids, landed: number[]): void {
    for (let i = 0; i < ids.length; i++) {
      const id = ids[i];
      const t = (progress[id] += pace[id]);
      if (t >= 1) {
        landed.push(id);
        continue;
      }
      const dx = toX[id] - fromX[id];
      const dy = toY[id] - fromY[id];
      const dz = toZ[id] - fromZ[id];
      const distance = Math.sqrt(dx * dx + dz * dz) + 1e-6;
      const bulge = 4 * STATS[shotKind[id]].arc * distance;
      atX[id] = fromX[id] + dx * t;
      atY[id] = fromY[id] + (dy + bulge * (1 - t)) * t;
      atZ[id] = fromZ[id] + dz * t;
      const x = dx / distance;
      const z = dz / distance;
      const slope = (dy + bulge * (1 - 2 * t)) / distance;
      const y = z < 0 ? 1 - z : x;
      const w = z < 0 ? x : 1 + z;
      const up = 1 + Math.sqrt(1 + slope * slope);
      const scale = 1 / Math.sqrt((up * up + slope * slope) * (y * y + w * w));
      qx[id] = -slope * (z * w + x * y) * scale;
      qy[id] = up * y * scale;
      qz[id] = slope * (x * w - z * y) * scale;
      qw[id] = up * w * scale;
    }
  }

  function strike(shot: number): BattleEvent {
    const event = { x: toX[shot], y: toY[shot], z: toZ[shot], team: Shot.team[shot], kind: shotKind[shot] };
    const { damage, blast } = STATS[event.kind];
    const enemy = Shot.enemy[shot];
    if (blast > 0) armies[1 - event.team].blast(event.x, event.z, blast, damage);
    else if (Unit.serial[enemy] === Shot.enemySerial[shot]) health[enemy] -= damage;
    storage.destroy(shot);
    return event;
  }

  function findDead(ids: Ids, dead: number[]): void {
    for (let i = 0; i < ids.length; i++) if (health[ids[i]] <= 0) dead.push(ids[i]);
  }

  function die(unit: number): BattleEvent {
    const event = { x: atX[unit], y: atY[unit], z: atZ[unit], team: Unit.team[unit], kind: Unit.kind[unit] };
    if (Unit.turret[unit] !== NONE) storage.destroy(Unit.turret[unit]);
    storage.destroy(unit);
    return event;
  }

  return { reload, fire, fly, strike, findDead, die };
}
