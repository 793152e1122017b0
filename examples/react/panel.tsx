import type { Entity, OrderedList } from 'parvi';
import { useActions, useQuery, useTag, useTarget, useTrait, useWorld } from 'parvi/react';
import type { ReactNode } from 'react';
import { actions, Body, Circles, LEVELS, Paused, Satellites, Selects } from './model.js';
import { useRenderCount } from './render-count.js';
import { colourOf } from './sky.js';

export function Panel(): ReactNode {
  useRenderCount();
  const world = useWorld();
  const bodies = useQuery(Body);
  const selected = useTarget(world, Selects) ?? bodies[0];
  const isPaused = useTag(world, Paused);
  const { togglePause, startOver } = useActions(actions);
  return (
    <details className="panel" open>
      <summary>
        <h1>React</h1>
      </summary>
      <p>Every body is an entity and a component. Edits render; the motion on each frame does not.</p>
      <dl>
        <div>
          <dt>Bodies</dt>
          <dd id="alive">{bodies.length}</dd>
        </div>
        <div>
          <dt>Renders so far</dt>
          <dd id="renders" />
        </div>
      </dl>
      <div className="row">
        <button onClick={togglePause}>{isPaused ? 'Play' : 'Pause'}</button>
        <button onClick={() => startOver(isPaused)}>Reset the world</button>
      </div>
      {selected && <Selection key={selected} entity={selected} />}
    </details>
  );
}

function Selection({ entity }: { entity: Entity }): ReactNode {
  useRenderCount();
  const body = useTrait(entity, Body);
  const satellites = useTrait(entity, Satellites);
  const centre = useTarget(entity, Circles);
  const centreName = useTrait(centre, Body)?.name;
  const { addBody, select } = useActions(actions);
  if (!body || !satellites) return null;
  const below = LEVELS.at(body.level + 1);
  return (
    <section>
      <label>
        Name of this {LEVELS[body.level].noun}
        <input value={body.name} onChange={({ target }) => entity.set(Body, { name: target.value })} />
      </label>
      <ol>
        {satellites.map((satellite, index) => (
          <Row key={satellite} entity={satellite} list={satellites} index={index} />
        ))}
      </ol>
      <div className="row">
        {centre && <button onClick={() => select(centre)}>Back to {centreName}</button>}
        {below && <button onClick={() => addBody(entity)}>Add a {below.noun}</button>}
      </div>
    </section>
  );
}

function Row({ entity, list, index }: { entity: Entity; list: OrderedList; index: number }): ReactNode {
  useRenderCount();
  const body = useTrait(entity, Body);
  const { select } = useActions(actions);
  if (!body) return null;
  const { name, hue } = body;
  return (
    <li className="row">
      <button className="name" onClick={() => select(entity)}>
        <i style={{ background: colourOf(hue) }} />
        {name}
      </button>
      <button
        aria-label={`Move ${name} inwards`}
        disabled={index === 0}
        onClick={() => list.moveTo(entity, index - 1)}
      >
        ↑
      </button>
      <button
        aria-label={`Move ${name} outwards`}
        disabled={index === list.length - 1}
        onClick={() => list.moveTo(entity, index + 1)}
      >
        ↓
      </button>
      <button aria-label={`Destroy ${name}`} onClick={() => entity.destroy()}>
        ×
      </button>
    </li>
  );
}
