// The example's own simulation, followed by what a renderer does with it.
import { getStore } from 'parvi';
import { createPackBuffer, cull, pack, WorldTransform } from 'parvi/scene';
import { createBattle } from '../../../../examples/battle/sim/battle.js';
import * as traits from '../../../../examples/battle/sim/traits.js';
import { RADII, VIEW_PROJECTION, type Game, type Instances, type UnitState } from './scenario.js';

const { Artillery, ArtilleryGun, Body, Bullet, Infantry, Paint, Shell, Tank, TankTurret, Unit } = traits;
const MODELS = [Infantry, Tank, TankTurret, Artillery, ArtilleryGun, Bullet, Shell];

export function createGame(count: number, threads = 1): Game {
  const battle = createBattle({ count });
  const { world } = battle;
  const totals = { attackers: 0, fired: 0, hits: 0, deaths: 0 };
  const out = new Uint32Array(count);
  const buffers = MODELS.map(() => [createPackBuffer(16 * count), createPackBuffer(3 * count)]);
  const instances: Instances[] = [];
  return {
    totals,
    instances,
    async frame() {
      const { attackers, fired, hits, deaths } = await battle.step(threads);
      totals.attackers += attackers;
      totals.fired += fired;
      totals.hits += hits.x.length;
      totals.deaths += deaths.x.length;
      MODELS.forEach((Model, model) => {
        const ids = cull(world, [Model], VIEW_PROJECTION, { radius: RADII[model], out, threads });
        instances[model] = {
          matrices: pack(getStore(world, WorldTransform).matrix, ids, buffers[model][0], { threads }),
          colors: pack(getStore(world, Paint).rgb, ids, buffers[model][1], { threads }),
        };
      });
    },
    units() {
      const units = new Map<number, UnitState>();
      world.query(Unit, Body).readEach(([{ serial, health, state }, { x, z }]) => {
        units.set(serial, { x, z, health, state });
      });
      return units;
    },
  };
}
