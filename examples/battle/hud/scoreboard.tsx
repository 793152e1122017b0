import { useTrait } from 'parvi/react';
import type { ReactNode } from 'react';
import { TEAM } from '../sim/stats.js';
import { page, Score } from '../state.js';
import { clockTime, whole } from './format.js';

export function Scoreboard(): ReactNode {
  const { tick, alive, losses } = useTrait(page, Score)!;
  const army = (name: keyof typeof TEAM) => (
    <p className={name}>
      <b>{whole(alive[TEAM[name]])}</b>
      {name}, <span id={`${name}-losses`}>{whole(losses[TEAM[name]])}</span> lost
    </p>
  );
  // The bar leans to the side that has lost more. The extra losses keep it steady at the start.
  const redShare = (losses[TEAM.blue] + 20) / (losses[TEAM.red] + losses[TEAM.blue] + 40);
  return (
    <section className="scoreboard" aria-label="The armies">
      {army('red')}
      <time>{clockTime(tick)}</time>
      {army('blue')}
      <div className="bar">
        <i style={{ width: `${100 * redShare}%` }} />
      </div>
    </section>
  );
}
