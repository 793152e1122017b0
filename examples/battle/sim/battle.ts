// A battle's simulation, which knows nothing of drawing. The same count and seed give the same battle, bit for
// bit, on any number of threads.
import { ChildOf, createWorld, setNames, type World } from 'parvi';
import { Transform, updateTransforms } from 'parvi/scene';
import { createCodec } from 'parvi/serialize';
import * as combat from './combat.js';
import { facing } from './directions.js';
import * as movement from './movement.js';
import { deploy, reinforce, type Recruit } from './regiments.js';
import { STATS, TEAM, TEAM_COLORS } from './stats.js';
import { heightAt } from './terrain.js';
import * as traits from './traits.js';

const { Artillery, Blue, Body, Campaign, Infantry, Paint, Red, Tank, Turret, Unit } = traits;
const { aim, blues, decide, move, reds, senseAsBlue, senseAsRed } = movement;
const { die, fire, fly, strike } = combat;

setNames({ ...traits, ...movement, ...combat });

/** Things that happened in one tick, with a row for each. `x.length` is their number. */
export interface Events {
  x: Float32Array;
  y: Float32Array;
  z: Float32Array;
  team: Uint8Array;
  kind: Uint8Array;
}

export interface TickReport {
  /** Where shots landed. The team and the kind are the shooter's. */
  hits: Events;
  /** Where units died. The team and the kind are their own. */
  deaths: Events;
  /** How many units stand and shoot. */
  attackers: number;
  /** How many shots were fired. */
  fired: number;
}

/** The arrays have an element for each team. */
export interface Counts {
  tick: number;
  alive: number[];
  losses: number[];
}

export interface Battle {
  readonly world: World;
  /** Advances by one `TICK`, world matrices included. Await it before any other call. */
  step(threads?: number): Promise<TickReport>;
  /** Costs next to nothing, so it suits every frame. */
  counts(): Counts;
  save(): Uint8Array;
  /** Goes back to what `save` gave. From there the battle takes the same course again. */
  restore(bytes: Uint8Array): void;
}

const codec = createCodec({ ...traits, Transform, ChildOf });

/** The prefab of each kind. */
const PREFABS = [Infantry, Tank, Artillery];

function enlist(world: World, recruits: Recruit[]): void {
  const { alive } = world.get(Campaign)!;
  for (const { serial, team, kind, x, z, reload } of recruits) {
    const { health, radius, isVehicle } = STATS[kind];
    const headingX = team === TEAM.red ? 1 : -1;
    const paint = Paint({ rgb: TEAM_COLORS[team] });
    const unit = world.spawn(
      PREFABS[kind],
      team === TEAM.red ? Red : Blue,
      Unit({ serial, team, kind, health, reload }),
      Body({ x, z, radius, headingX, headingZ: 0 }),
      Transform({ position: [x, heightAt(x, z), z], rotation: facing(headingX, 0) }),
      paint,
    );
    alive[team]++;
    if (!isVehicle) continue;
    const turret = world.queryFirst(ChildOf(unit))!;
    turret.set(Turret, { aimX: headingX, aimZ: 0 });
    turret.set(Paint, { rgb: TEAM_COLORS[team] });
  }
}

async function step(world: World, threads?: number): Promise<TickReport> {
  const options = { threads };
  reds.update(world);
  blues.update(world);
  await senseAsRed.run(world, {}, options);
  await senseAsBlue.run(world, {}, options);
  const { attackers } = await decide.run(world, {}, options);
  await move.run(world, {}, options);
  await aim.run(world, {}, options);
  const { fired } = await fire.run(world, {}, options);
  await fly.run(world, {}, options);
  const { hits } = await strike.run(world, {}, options);
  const { deaths } = await die.run(world, {}, options);

  const campaign = world.get(Campaign)!;
  deaths.team.forEach((team, row) => {
    campaign.alive[team]--;
    campaign.losses[team]++;
    campaign.reserves!.owed[team][deaths.kind[row]]++;
  });
  enlist(world, reinforce(campaign.reserves!));
  campaign.tick++;

  updateTransforms(world, options);
  return { hits, deaths, attackers, fired };
}

/** Draws up two armies of `count` units in all, in a new world. Destroy that to end the battle. */
export function createBattle({ count = 50_000, seed = 1 }: { count?: number; seed?: number } = {}): Battle {
  const world = createWorld(Campaign);
  const { recruits, reserves } = deploy(count, seed);
  world.get(Campaign)!.reserves = reserves;
  enlist(world, recruits);
  updateTransforms(world);
  return {
    world,
    step: (threads) => step(world, threads),
    counts() {
      const { tick, alive, losses } = world.get(Campaign)!;
      return { tick, alive: [...alive], losses: [...losses] };
    },
    save: () => codec.save(world),
    restore(bytes) {
      codec.restore(world, bytes);
      updateTransforms(world);
    },
  };
}
