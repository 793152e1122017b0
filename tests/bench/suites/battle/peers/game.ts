// The example's battle as hand-written loops, on the storage of a peer. It shares only the example's data: the stats,
// the terrain and the regiments.
import { facing } from '../../../../../examples/battle/sim/directions.js';
import { deploy, reinforce, type Recruit } from '../../../../../examples/battle/sim/regiments.js';
import { STATE, STATS, TEAM, TEAM_COLORS } from '../../../../../examples/battle/sim/stats.js';
import { heightAt } from '../../../../../examples/battle/sim/terrain.js';
import { MODEL, type Game, type Instances, type UnitState } from '../scenario.js';
import { Army } from './army.js';
import { createCombat } from './combat.js';
import { createDrawing } from './drawing.js';
import { createMovement } from './movement.js';
import { capacityFor, NONE, type Storage } from './storage.js';

/** The model of each kind of unit, and its turret's model and place. */
const KINDS = [
  { model: MODEL.infantry },
  { model: MODEL.tank, turret: { model: MODEL.turret, y: 1.1, z: 0 } },
  { model: MODEL.artillery, turret: { model: MODEL.gun, y: 1, z: -0.4 } },
];

function spawnDrawn(storage: Storage, model: number, team: number, x: number, y: number, z: number): number {
  const { Transform, Paint } = storage.columns;
  const id = storage.spawn(model, team);
  Transform.x[id] = x;
  Transform.y[id] = y;
  Transform.z[id] = z;
  Transform.qx[id] = Transform.qy[id] = Transform.qz[id] = 0;
  Transform.qw[id] = Transform.scaleX[id] = Transform.scaleY[id] = Transform.scaleZ[id] = 1;
  [Paint.red[id], Paint.green[id], Paint.blue[id]] = TEAM_COLORS[team];
  return id;
}

function enlist(storage: Storage, { serial, team, kind, x, z, reload }: Recruit): void {
  const { Unit, Body, Turret, Transform } = storage.columns;
  const { model, turret } = KINDS[kind];
  const id = spawnDrawn(storage, model, team, x, heightAt(x, z), z);
  Unit.serial[id] = serial;
  Unit.team[id] = team;
  Unit.kind[id] = kind;
  Unit.state[id] = STATE.advance;
  Unit.health[id] = STATS[kind].health;
  Unit.reload[id] = reload;
  Unit.turret[id] = NONE;
  Body.x[id] = x;
  Body.z[id] = z;
  Body.radius[id] = STATS[kind].radius;
  Body.headingX[id] = team === TEAM.red ? 1 : -1;
  Body.headingZ[id] = 0;
  [, Transform.qy[id], , Transform.qw[id]] = facing(Body.headingX[id], 0);
  if (!turret) return;
  const child = (Unit.turret[id] = spawnDrawn(storage, turret.model, team, 0, turret.y, turret.z));
  Turret.hull[child] = id;
  Turret.aimX[child] = Body.headingX[id];
  Turret.aimZ[child] = 0;
}

export function playOn(count: number, storage: Storage): Game {
  const { columns } = storage;
  const [red, blue] = [0, 1].map(() => new Army(columns, count));
  const movement = createMovement(columns);
  const combat = createCombat(storage, [red, blue]);
  const drawing = createDrawing(columns, capacityFor(count));
  const { recruits, reserves } = deploy(count, 1);
  for (const recruit of recruits) enlist(storage, recruit);

  const totals = { attackers: 0, fired: 0, hits: 0, deaths: 0 };
  const instances: Instances[] = [];

  function tick(): void {
    red.update(storage.army(TEAM.red));
    blue.update(storage.army(TEAM.blue));
    red.separate();
    blue.separate();
    red.look(blue);
    blue.look(red);

    const [shooters, landed, dead]: number[][] = [[], [], []];
    KINDS.forEach(({ model, turret }, kind) => {
      const ids = storage.model(model);
      totals.attackers += movement.move(ids, kind);
      combat.reload(ids, shooters);
      if (turret) movement.aim(storage.model(turret.model));
    });
    for (const id of shooters) combat.fire(id);
    combat.fly(storage.model(MODEL.bullet), landed);
    combat.fly(storage.model(MODEL.shell), landed);
    const hits = landed.map((id) => combat.strike(id));
    for (const { model } of KINDS) combat.findDead(storage.model(model), dead);
    const deaths = dead.map((id) => combat.die(id));
    for (const { team, kind } of deaths) reserves.owed[team][kind]++;
    for (const recruit of reinforce(reserves)) enlist(storage, recruit);

    totals.fired += shooters.length;
    totals.hits += hits.length;
    totals.deaths += deaths.length;
  }

  return {
    totals,
    instances,
    frame() {
      tick();
      // Each hull's model comes before its turret's.
      for (const model of Object.values(MODEL)) {
        const ids = storage.model(model);
        drawing.compose(ids);
        if (model === MODEL.turret || model === MODEL.gun) drawing.attach(ids);
        instances[model] = drawing.cullAndPack(ids, model);
      }
    },
    units() {
      const { Unit, Body } = columns;
      const ids = [TEAM.red, TEAM.blue].flatMap((team) => Array.from(storage.army(team)));
      const stateOf = (id: number): UnitState => ({
        x: Body.x[id],
        z: Body.z[id],
        health: Unit.health[id],
        state: Unit.state[id],
      });
      return new Map(ids.map((id) => [Unit.serial[id], stateOf(id)]));
    },
  };
}
