// How units see, decide and move.
import { ChildOf, type Trait } from 'parvi';
import { collect, compile } from 'parvi/compile';
import { Transform } from 'parvi/scene';
import { spatialIndex, type SpatialIndex } from 'parvi/spatial';
import { facing, tilted, turn } from './directions.js';
import { RULES, STATE, STATS } from './stats.js';
import { FLOW, flowAt, groundAt, HEIGHTS, MAP } from './terrain.js';
import { Blue, Body, Crowd, Red, Target, Turret, Unit } from './traits.js';

// Each army has its own index, so a search for an enemy does not have to pass over friends. A unit is a circle
// there, and distances are to its edge.
export const reds = spatialIndex([Red, Body], { at: [Body, 'x', 'z'], radius: [Body, 'radius'] });
export const blues = spatialIndex([Blue, Body], { at: [Body, 'x', 'z'], radius: [Body, 'radius'] });

/** Makes the system in which each unit of an army feels its neighbours and finds the nearest enemy. */
function senses(Army: Trait, friends: SpatialIndex, enemies: SpatialIndex) {
  return compile(
    [Body, Unit, Crowd, Target, Army],
    { friends, enemies, Body, STATS },
    ([body, unit, crowd, target], { friends, enemies, Body, STATS }) => {
      let [pushX, pushZ, blocked] = [0, 0, 0];
      for (const friend of friends.within([body.x, body.z], body.radius)) {
        const other = friend.get(Body)!;
        const [dx, dz] = [other.x - body.x, other.z - body.z];
        const distance = Math.sqrt(dx * dx + dz * dz);
        if (distance === 0) continue;
        const room = body.radius + other.radius;
        const overlap = (room - distance) / (room * distance);
        pushX -= dx * overlap;
        pushZ -= dz * overlap;
        blocked += Math.max(0, dx * body.headingX + dz * body.headingZ) * overlap;
      }
      crowd.pushX = pushX;
      crowd.pushZ = pushZ;
      crowd.blocked = blocked;

      const enemy = enemies.nearest([body.x, body.z], STATS[unit.kind].sight);
      target.enemy = enemy;
      if (!enemy) return;
      const { x, z } = enemy.get(Body)!;
      target.dx = x - body.x;
      target.dz = z - body.z;
    },
    { mode: 'compiled' },
  );
}

export const senseAsRed = senses(Red, reds, blues);
export const senseAsBlue = senses(Blue, blues, reds);

/** The state machine. It also counts the units that attack. */
export const decide = compile(
  [Unit, Target],
  { STATS, STATE, RULES, attackers: collect.sum() },
  ([unit, target], { STATS, STATE, RULES, attackers }) => {
    const { health, range } = STATS[unit.kind];
    if (unit.state === STATE.retreat) {
      unit.health += health * RULES.healing * RULES.tick;
      if (unit.health >= health * RULES.rallyAt) unit.state = STATE.advance;
    } else if (unit.health < health * RULES.retreatBelow) {
      unit.state = STATE.retreat;
    } else if (!target.enemy) {
      unit.state = STATE.advance;
    } else if (target.dx * target.dx + target.dz * target.dz > range * range) {
      unit.state = STATE.chase;
    } else {
      unit.state = STATE.attack;
      attackers.add(1);
    }
  },
  { mode: 'compiled' },
);

/** Turns each unit to where its state takes it, moves it, and stands it on the ground. */
export const move = compile(
  [Unit, Body, Crowd, Target, Transform],
  { STATS, STATE, RULES, MAP, FLOW, HEIGHTS, flowAt, groundAt, turn, facing, tilted },
  ([unit, body, crowd, target, transform], inputs) => {
    const { STATS, STATE, RULES, MAP, FLOW, HEIGHTS, flowAt, groundAt, turn, facing, tilted } = inputs;
    const stats = STATS[unit.kind];

    let [goalX, goalZ] = flowAt(FLOW, MAP, unit.team, body.x, body.z);
    if (unit.state === STATE.retreat) {
      [goalX, goalZ] = [-goalX, -goalZ];
    } else if (unit.state !== STATE.advance) {
      const scale = 1 / Math.sqrt(target.dx * target.dx + target.dz * target.dz + 1e-6);
      [goalX, goalZ] = [target.dx * scale, target.dz * scale];
    }
    // A vehicle that attacks stands still, and leaves the aiming to its turret.
    const agility = unit.state === STATE.attack && stats.isVehicle ? 0 : stats.agility;
    [body.headingX, body.headingZ] = turn(body.headingX, body.headingZ, goalX, goalZ, agility);

    const ground = groundAt(HEIGHTS, MAP, body.x, body.z);
    const climb = Math.max(0, ground.slopeX * body.headingX + ground.slopeZ * body.headingZ);
    const freedom = unit.state === STATE.attack ? 0 : Math.max(0, 1 - crowd.blocked * RULES.braking);
    const speed = (stats.speed * freedom) / (1 + climb * RULES.climbing);
    const dx = (body.headingX * speed + crowd.pushX * RULES.separation) * RULES.tick;
    const dz = (body.headingZ * speed + crowd.pushZ * RULES.separation) * RULES.tick;
    body.x = Math.max(-MAP.edge, Math.min(MAP.edge, body.x + dx));
    body.z = Math.max(-MAP.edge, Math.min(MAP.edge, body.z + dz));

    const rotation = facing(body.headingX, body.headingZ);
    transform.position = [body.x, ground.height + ground.slopeX * dx + ground.slopeZ * dz, body.z];
    transform.rotation = stats.isVehicle ? tilted(rotation, ground.slopeX, ground.slopeZ) : rotation;
  },
  { mode: 'compiled' },
);

/** Turns each turret to its hull's target, or else straight ahead. */
export const aim = compile(
  [Turret, Transform],
  { ChildOf, Body, Target, RULES, turn, facing },
  ([turret, transform], { ChildOf, Body, Target, RULES, turn, facing }, self) => {
    const hull = self.targetFor(ChildOf)!;
    const { headingX, headingZ } = hull.get(Body)!;
    const { enemy, dx, dz } = hull.get(Target)!;
    const scale = 1 / Math.sqrt(dx * dx + dz * dz + 1e-6);
    const [goalX, goalZ] = enemy ? [dx * scale, dz * scale] : [headingX, headingZ];
    const [x, z] = turn(turret.aimX, turret.aimZ, goalX, goalZ, RULES.turretAgility);
    turret.aimX = x;
    turret.aimZ = z;
    // A child's rotation is relative to its parent's.
    transform.rotation = facing(x * headingZ - z * headingX, x * headingX + z * headingZ);
  },
  { mode: 'compiled' },
);
