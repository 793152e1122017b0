// Whether several versions play the same battle. parvi computes in f32 and the peers in f64, and a battle amplifies
// any difference. So they are compared unit by unit at first, and later by their totals.
import type { Game, Instances, Totals } from './scenario.js';

/** By then the fronts have met, and the first shots have landed. */
const FIRST_TICKS = 120;

/** Metres. A unit covers about 20 in the first ticks. */
const SAME_PLACE = 0.1;

/** A difference in the last bit can put a unit in another cell of the flow field, and it then pushes others. */
const MOST_STRAYS = 0.02;

function expectClose(actual: number, expected: number, share: number, what: string): void {
  if (Math.abs(actual - expected) <= share * Math.abs(expected)) return;
  throw new Error(`${what} is ${actual}, which is not within ${share * 100}% of ${expected}.`);
}

function expectSameUnits(game: Game, reference: Game, name: string): void {
  const [units, expected] = [game.units(), reference.units()];
  expectClose(units.size, expected.size, 0.001, `The number of units in ${name}`);
  let same = 0;
  for (const [serial, { x, z, health, state }] of expected) {
    const unit = units.get(serial);
    if (unit?.state !== state || Math.abs(unit.health - health) > 0.01) continue;
    if (Math.hypot(unit.x - x, unit.z - z) < SAME_PLACE) same++;
  }
  expectClose(same, expected.size, MOST_STRAYS, `The number of units that agree in ${name}`);
}

/** The mean size of each element of the rows, whose order differs between the versions. */
function meanRow(rows: Float32Array, width: number): number[] {
  const sums = Array.from({ length: width }, () => 0);
  rows.forEach((value, at) => (sums[at % width] += Math.abs(value)));
  return sums.map((sum) => sum / (rows.length / width || 1));
}

function expectSameInstances(actual: Instances, expected: Instances, what: string): void {
  expectClose(actual.colors.length, expected.colors.length, 0.02, `The length of ${what}`);
  for (const [key, width] of [['matrices', 16] as const, ['colors', 3] as const]) {
    const means = meanRow(actual[key], width);
    meanRow(expected[key], width).forEach((mean, element) => {
      expectClose(means[element] + 0.01, mean + 0.01, 0.02, `Element ${element} of the ${key} of ${what}`);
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
      expectSameInstances(game.instances[model], expected, `model ${model} in ${name}`);
    });
  }

  await play(ticks - FIRST_TICKS);
  if (reference.totals.deaths === 0) throw new Error('No unit has died.');
  for (const [name, { totals }] of others) {
    for (const key of Object.keys(totals) as (keyof Totals)[]) {
      expectClose(totals[key], reference.totals[key], share, `The total of ${key} in ${name}`);
    }
  }
}
