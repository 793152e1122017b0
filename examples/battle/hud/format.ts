import { TICK } from '../sim/stats.js';

const wholeNumbers = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export const whole = (count: number): string => wholeNumbers.format(count);

/** A tick as minutes and seconds since the start. */
export function clockTime(tick: number): string {
  const seconds = Math.floor(tick * TICK);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** The name under which a table such as `KIND` has a value. */
export function nameIn(table: Record<string, number>, value: number): string {
  return Object.keys(table).find((name) => table[name] === value) ?? String(value);
}
