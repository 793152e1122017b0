// How units shoot, hit and die.
import { types } from 'parvi';
import { collect, compile } from 'parvi/compile';
import { Transform, WorldTransform } from 'parvi/scene';
import { facing, tilted } from './directions.js';
import { blues, reds } from './movement.js';
import { RULES, STATE, STATS, TEAM } from './stats.js';
import { Bullet, Paint, Shell, Shot, Target, Unit } from './traits.js';

/** A row for each event of a tick: its place, and the team and kind of the unit behind it. */
const events = () =>
  collect.rows({ x: types.f32(), y: types.f32(), z: types.f32(), team: types.u8(), kind: types.u8() });

/** Each unit that attacks shoots at the place of its target, once it has reloaded. */
export const fire = compile(
  [Unit, Target, Transform, Paint],
  { STATS, STATE, RULES, Transform, WorldTransform, Paint, Shot, Bullet, Shell, fired: collect.sum() },
  ([unit, target, { position }, { rgb }], inputs, _self, world) => {
    const { STATS, STATE, RULES, Transform, WorldTransform, Paint, Shot, Bullet, Shell, fired } = inputs;
    unit.reload = Math.max(0, unit.reload - RULES.tick);
    if (unit.state !== STATE.attack || unit.reload > 0 || !target.enemy) return;

    const { reload, muzzle, shotSpeed, blast } = STATS[unit.kind];
    const to = target.enemy.get(Transform)!.position;
    const distance = Math.sqrt(target.dx * target.dx + target.dz * target.dz);
    const shot = Shot({
      team: unit.team,
      kind: unit.kind,
      enemy: target.enemy,
      from: [position[0], position[1] + muzzle, position[2]],
      to: [to[0], to[1] + 0.8, to[2]],
      pace: (shotSpeed * RULES.tick) / (distance + 1),
    });
    if (blast > 0) world.spawn(shot, Shell, Transform, WorldTransform, Paint({ rgb }));
    else world.spawn(shot, Bullet, Transform, WorldTransform, Paint({ rgb }));
    unit.reload = reload;
    fired.add(1);
  },
  { mode: 'compiled' },
);

/** Moves each shot along its arc, and points it the way that it flies. */
export const fly = compile(
  [Shot, Transform],
  { STATS, facing, tilted },
  ([shot, transform], { STATS, facing, tilted }) => {
    const { from, to } = shot;
    const t = (shot.progress = Math.min(1, shot.progress + shot.pace));
    const [dx, dy, dz] = [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
    const distance = Math.sqrt(dx * dx + dz * dz) + 1e-6;
    const bulge = 4 * STATS[shot.kind].arc * distance;
    transform.position = [from[0] + dx * t, from[1] + (dy + bulge * (1 - t)) * t, from[2] + dz * t];
    const [x, z, slope] = [dx / distance, dz / distance, (dy + bulge * (1 - 2 * t)) / distance];
    transform.rotation = tilted(facing(x, z), x * slope, z * slope);
  },
  { mode: 'compiled' },
);

/** A shot that has arrived damages its target, or every enemy in its blast. */
export const strike = compile(
  [Shot],
  { STATS, TEAM, Unit, reds, blues, hits: events() },
  ([shot], { STATS, TEAM, Unit, reds, blues, hits }, self) => {
    if (shot.progress < 1) return;
    const { damage, blast } = STATS[shot.kind];
    const [x, y, z] = shot.to;
    if (blast === 0) {
      shot.enemy?.increment(Unit, { health: -damage });
    } else if (shot.team === TEAM.red) {
      for (const enemy of blues.within([x, z], blast)) enemy.increment(Unit, { health: -damage });
    } else {
      for (const enemy of reds.within([x, z], blast)) enemy.increment(Unit, { health: -damage });
    }
    hits.add({ x, y, z, team: shot.team, kind: shot.kind });
    self.destroy();
  },
  { mode: 'compiled' },
);

/** Destroys the units that have no health left. A turret goes with its hull. */
export const die = compile(
  [Unit, Transform],
  { deaths: events() },
  ([{ health, team, kind }, { position }], { deaths }, self) => {
    if (health > 0) return;
    deaths.add({ x: position[0], y: position[1], z: position[2], team, kind });
    self.destroy();
  },
  { mode: 'compiled' },
);
