// Whether several versions play the same battle. parvi computes in f32 and the peers in f64, and a battle amplifies
// any difference. So they are compared unit by unit at first, and later by their totals.
import { STATE } from '../../../../examples/battle/sim/stats.js';
import type { Game, Instances, Totals, UnitState } from './scenario.js';

/** By then the fronts have met, and the first shots have landed. */
const FIRST_TICKS = 120;

/** Metres. A unit covers about 20 in the first ticks. */
const SAME_PLACE = 0.1;

/** A difference in the last bit can put a unit in another cell of the flow field, and it then pushes others. */
const MOST_STRAYS = 0.02;

/** Counts and means of fewer things than this differ too much by chance. */
const MANY = 50;

function expectClose(actual: number, expected: number, share: number, what: string): void {
  if (Math.abs(actual - expected) <= share * Math.abs(expected)) return;
  throw new Error(`${what} is ${actual}, which is not within ${share * 100}% of ${expected}.`);
}

function expectSameUnits(game: Game, reference: Game, name: string): void {
  const [units, expected] = [game.units(), reference.units()];
  expectClose(units.size, expected.size, 0.001, `The number of units in ${name}`);
  const agrees = ([serial, { x, z, health, state }]: [number, UnitState]): boolean => {
    const unit = units.get(serial);
    if (unit?.state !== state) return false;
    return Math.abs(unit.health - health) <= 0.01 && Math.hypot(unit.x - x, unit.z - z) < SAME_PLACE;
  };
  // Most units only march, and would hide a difference among those that fight.
  const engaged = [...expected].filter(([, { state }]) => state !== STATE.advance);
  for (const [some, words] of [[[...expected], 'units'] as const, [engaged, 'engaged units'] as const])
    expectClose(
      some.filter(agrees).length,
      some.length,
      MOST_STRAYS,
      `The number of ${words} that agree in ${name}`,
    );
}

/** For late in a battle: the armies' size, how many are in each state, and their mean health there. */
function expectAlikeUnits(game: Game, reference: Game, name: string, share: number): void {
  const [units, expected] = [game, reference].map((each) => [...each.units().values()]);
  expectClose(units.length, expected.length, share / 10, `The last number of units in ${name}`);
  for (const [words, state] of Object.entries(STATE)) {
    const [some, others] = [units, expected].map((all) => all.filter((unit) => unit.state === state));
    if (others.length < MANY) continue;
    const [health, expectedHealth] = [some, others].map(
      (all) => all.reduce((sum, unit) => sum + unit.health, 0) / all.length,
    );
    expectClose(some.length, others.length, 5 * share, `The number of units that ${words} in ${name}`);
    expectClose(health, expectedHealth, 5 * share, `The health of the units that ${words} in ${name}`);
  }
}

/** The mean size of each element of the rows, whose order differs between the versions. */
function meanRow(rows: Float32Array, width: number): number[] {
  const sums = Array.from({ length: width }, () => 0);
  rows.forEach((value, at) => (sums[at % width] += Math.abs(value)));
  return sums.map((sum) => sum / (rows.length / width || 1));
}

function expectSameInstances(actual: Instances, expected: Instances, share: number, what: string): void {
  expectClose(actual.colors.length, expected.colors.length, share, `The length of ${what}`);
  for (const [key, width] of [['matrices', 16] as const, ['colors', 3] as const]) {
    const means = meanRow(actual[key], width);
    meanRow(expected[key], width).forEach((mean, element) => {
      expectClose(means[element] + 0.01, mean + 0.01, share, `Element ${element} of the ${key} of ${what}`);
    });
  }
}

/**
 * Plays new games up to a tick, and throws unless the others agree with the first.
 * @param share How far their totals may be apart by then.
 */
export async function expectAgreement(
  games: Record<string, Game>,
  ticks: number,
  share: number,
): Promise<void> {
  const [[, reference], ...others] = Object.entries(games);
  const play = async (count: number): Promise<void> => {
    for (const game of Object.values(games)) for (let tick = 0; tick < count; tick++) await game.frame();
  };

  await play(FIRST_TICKS);
  if (reference.totals.hits === 0) throw new Error('No shot has landed in the first ticks.');
  for (const [name, game] of others) {
    expectSameUnits(game, reference, name);
    reference.instances.forEach((expected, model) => {
      expectSameInstances(game.instances[model], expected, 0.02, `model ${model} in ${name}`);
    });
  }

  await play(ticks - FIRST_TICKS);
  if (reference.totals.deaths === 0) throw new Error('No unit has died.');
  if (reference.instances.some(({ colors }) => colors.length === 0))
    throw new Error('A model is not in view.');
  for (const [name, game] of others) {
    const { totals, instances } = game;
    expectAlikeUnits(game, reference, name, share);
    // Few shots fly in the first ticks, so this is where their rows are compared.
    reference.instances.forEach((expected, model) => {
      if (expected.colors.length >= 3 * MANY)
        expectSameInstances(instances[model], expected, 5 * share, `the last of model ${model} in ${name}`);
    });
    for (const key of Object.keys(totals) as (keyof Totals)[]) {
      expectClose(totals[key], reference.totals[key], share, `The total of ${key} in ${name}`);
    }
  }
}
