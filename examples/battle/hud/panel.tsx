import { runtimeInfo } from 'parvi';
import { useTag, useTrait, useWorld } from 'parvi/react';
import type { ReactNode } from 'react';
import { rewind, save, togglePause } from '../game.js';
import { nearestUnit, select } from '../selection.js';
import {
  choose,
  isSoftware,
  OPTIONS,
  page,
  Paused,
  Saved,
  Score,
  Settings,
  Sight,
  Timings,
} from '../state.js';
import { focus } from '../view/camera.js';
import { clockTime, whole } from './format.js';

const startsOpen = !matchMedia('(max-width: 760px)').matches;

export function Panel(): ReactNode {
  const world = useWorld();
  const isPaused = useTag(page, Paused);
  const saved = useTrait(page, Saved)!;
  const { reason } = runtimeInfo();
  return (
    <details className="panel" open={startsOpen}>
      <summary>
        <h1>Battle</h1>
      </summary>
      <p>Every soldier, turret and shot is an entity. Their rules are plain TypeScript, compiled to SIMD.</p>
      <Figures />
      <Choice name="count" legend="Units" label={(count) => `${Number(count) / 1000}k`} />
      <Choice name="threads" legend="Threads" label={String} disabled={reason !== undefined} />
      {reason && <p className="note">On one thread: {reason}</p>}
      <Choice name="picture" legend="Picture" label={(picture) => (picture === 'full' ? 'Full' : 'Draft')} />
      <PictureNote />
      <div className="actions">
        <button onClick={togglePause}>{isPaused ? 'Resume' : 'Pause'}</button>
        <button onClick={() => select(world, nearestUnit(world, focus))}>Select a unit</button>
      </div>
      <div className="actions">
        <button onClick={save}>Save</button>
        <button onClick={rewind}>Rewind to {clockTime(saved.tick)}</button>
      </div>
    </details>
  );
}

function Figures(): ReactNode {
  const { alive } = useTrait(page, Score)!;
  const timings = useTrait(page, Timings)!;
  const sight = useTrait(page, Sight)!;
  const figures = [
    ['step', 'Simulation', timings.tick ? `${timings.tick.toFixed(2)} ms` : '–'],
    ['rate', 'Frame rate', timings.frame ? `${whole(1000 / timings.frame)} fps` : '–'],
    ['alive', 'Units', whole(alive[0] + alive[1])],
    ['drawn', 'In view', whole(sight.units)],
  ];
  return (
    <dl>
      {figures.map(([id, label, text]) => (
        <div key={id}>
          <dt>{label}</dt>
          <dd id={id}>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

function PictureNote(): ReactNode {
  const isDraft = useTrait(page, Settings)!.picture === 'draft';
  const { asDots } = useTrait(page, Sight)!;
  const sentences = [
    isSoftware && 'This browser has no GPU, so it starts with a draft of small armies.',
    isDraft && 'A draft has no shadows or trees, and less smoke. Every unit is still simulated.',
    asDots && 'Units are dots while so many are in view.',
  ].filter(Boolean);
  return sentences.length > 0 && <p className="note">{sentences.join(' ')}</p>;
}

interface ChoiceProps {
  name: keyof typeof OPTIONS;
  legend: string;
  label: (option: number | string) => string;
  disabled?: boolean;
}

function Choice({ name, legend, label, disabled }: ChoiceProps): ReactNode {
  const chosen = useTrait(page, Settings)![name];
  return (
    <fieldset id={`${name}-row`} disabled={disabled}>
      <legend>{legend}</legend>
      <div>
        {OPTIONS[name].map((option) => (
          <label key={option}>
            <input
              type="radio"
              name={name}
              checked={option === chosen}
              onChange={() => choose(name, option)}
            />
            {label(option)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
