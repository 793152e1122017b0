// Who stands where: the armies at the start, and the regiments that replace their losses.
import { KIND, STATS, TEAM } from './stats.js';
import { heightAt } from './terrain.js';

/** A unit that is about to enter the battle. */
export interface Recruit {
  /** Counts the units of a battle from 0, in the order in which they enter. */
  serial: number;
  team: number;
  kind: number;
  x: number;
  z: number;
  /** The time until its first shot. */
  reload: number;
}

/** What decides the next regiments. It is plain data, so it is saved with the world. */
export interface Reserves {
  /** The state of the random numbers. */
  random: number;
  nextSerial: number;
  /** How many regiments stand side by side. */
  lanes: number;
  /** The row in which reinforcements appear. */
  rearRow: number;
  /** The losses that are yet to be replaced, by team and then by kind. */
  owed: number[][];
}

/** The shape of a regiment of each kind. */
const FORMATIONS = [
  { files: 20, ranks: 10, spacing: 2 },
  { files: 10, ranks: 4, spacing: 4.3 },
  { files: 10, ranks: 3, spacing: 4.3 },
];

/** The kinds of an army's regiments, which repeat along its rows. */
const ORDER = [
  KIND.infantry,
  KIND.tank,
  KIND.infantry,
  KIND.infantry,
  KIND.tank,
  KIND.infantry,
  KIND.artillery,
];

const [LANE_WIDTH, ROW_DEPTH, FRONT_LINE] = [50, 26, 34];
const [MAX_LANES, MAX_ROWS] = [18, 16];

/** No regiment forms up on ground that is higher. */
const HIGHEST_CAMP = 17;

function nextRandom(reserves: Reserves): number {
  reserves.random = (Math.imul(reserves.random, 1664525) + 1013904223) >>> 0;
  return reserves.random / 2 ** 32;
}

function regimentSize(kind: number): number {
  return FORMATIONS[kind].files * FORMATIONS[kind].ranks;
}

/** The middle of a regiment's first rank. */
function placeOf({ lanes }: Reserves, team: number, row: number, lane: number): [number, number] {
  const side = team === TEAM.red ? -1 : 1;
  return [side * (FRONT_LINE + (row % MAX_ROWS) * ROW_DEPTH), side * (lane - (lanes - 1) / 2) * LANE_WIDTH];
}

function formRegiment(
  reserves: Reserves,
  team: number,
  kind: number,
  size: number,
  [x, z]: [number, number],
): Recruit[] {
  const { files, spacing } = FORMATIONS[kind];
  const jitter = (): number => (nextRandom(reserves) - 0.5) * 0.3;
  return Array.from({ length: size }, (_, i) => ({
    serial: reserves.nextSerial++,
    team,
    kind,
    x: x + Math.sign(x) * Math.floor(i / files) * spacing + jitter(),
    z: z + ((i % files) - (files - 1) / 2) * spacing + jitter(),
    reload: nextRandom(reserves) * STATS[kind].reload,
  }));
}

/** Draws up two armies of `count` units in all. Above about 60,000, the last rows stand on the first. */
export function deploy(count: number, seed: number): { recruits: Recruit[]; reserves: Reserves } {
  const reserves: Reserves = {
    random: seed >>> 0,
    nextSerial: 0,
    lanes: Math.max(2, Math.min(MAX_LANES, Math.round(Math.sqrt(count / 130)))),
    rearRow: 0,
    owed: [STATS.map(() => 0), STATS.map(() => 0)],
  };
  const recruits: Recruit[] = [];
  for (const team of [TEAM.red, TEAM.blue]) {
    let left = team === TEAM.red ? Math.ceil(count / 2) : Math.floor(count / 2);
    for (let slot = 0, regiments = 0; left > 0; slot++) {
      const row = Math.floor(slot / reserves.lanes);
      const place = placeOf(reserves, team, row, slot % reserves.lanes);
      if (heightAt(...place) > HIGHEST_CAMP) continue;
      const kind = ORDER[(regiments++ + team) % ORDER.length];
      const regiment = formRegiment(reserves, team, kind, Math.min(left, regimentSize(kind)), place);
      recruits.push(...regiment);
      left -= regiment.length;
      reserves.rearRow = Math.min(MAX_ROWS - 1, Math.max(reserves.rearRow, row + 1));
    }
  }
  return { recruits, reserves };
}

/** Forms a new regiment at the rear for each team and kind that has lost a regiment's worth of units. */
export function reinforce(reserves: Reserves): Recruit[] {
  const recruits: Recruit[] = [];
  reserves.owed.forEach((owed, team) => {
    owed.forEach((lost, kind) => {
      if (lost < regimentSize(kind)) return;
      owed[kind] -= regimentSize(kind);
      const lane = Math.floor(nextRandom(reserves) * reserves.lanes);
      const place = placeOf(reserves, team, reserves.rearRow, lane);
      recruits.push(...formRegiment(reserves, team, kind, regimentSize(kind), place));
    });
  });
  return recruits;
}
