import type { Entity } from 'parvi';
import { useQueryFirst, useTrait } from 'parvi/react';
import { useState, type ReactNode } from 'react';
import { Selected } from '../selection.js';
import { KIND, STATE, STATS, TEAM } from '../sim/stats.js';
import { Target, Unit } from '../sim/traits.js';
import { nameIn, whole } from './format.js';

function titleOf(unit: { team: number; kind: number; serial: number }): string {
  return `${nameIn(TEAM, unit.team)} ${nameIn(KIND, unit.kind)} ${unit.serial}`;
}

/** The selected unit. When it dies, a line says so for a few seconds. */
export function UnitCard(): ReactNode {
  const selected = useQueryFirst(Selected);
  const [last, setLast] = useState<{ entity: Entity; title: string }>();
  if (selected && selected !== last?.entity)
    setLast({ entity: selected, title: titleOf(selected.get(Unit)!) });
  // One that is alive and no longer selected was let go.
  if (!selected && last?.entity.isAlive()) setLast(undefined);

  if (selected) return <Card key={selected} entity={selected} />;
  return (
    last && (
      <section className="gone" role="status">
        The {last.title} is gone.
      </section>
    )
  );
}

/** The hooks hear of this one entity only, so the systems run no slower for the others. */
function Card({ entity }: { entity: Entity }): ReactNode {
  const unit = useTrait(entity, Unit);
  const enemy = useTrait(entity, Target)?.enemy?.get(Unit);
  // The inspector can give a unit a kind that has no stats.
  const stats = unit && STATS.at(unit.kind);
  if (!unit || !stats) return null;
  return (
    <section className={`unit ${nameIn(TEAM, unit.team)}`} aria-label="The selected unit">
      <h2>{titleOf(unit)}</h2>
      <dl>
        <dt>State</dt>
        <dd id="state">{nameIn(STATE, unit.state)}</dd>
        <dt>Health</dt>
        <dd>
          <Bar share={unit.health / stats.health} />
          <span id="health">{whole(Math.max(0, unit.health))}</span>
        </dd>
        <dt>Gun</dt>
        <dd>
          <Bar share={1 - unit.reload / stats.reload} />
          <span>{unit.reload > 0 ? `${unit.reload.toFixed(1)} s` : 'ready'}</span>
        </dd>
        <dt>Target</dt>
        <dd>{enemy ? titleOf(enemy) : 'none in sight'}</dd>
      </dl>
    </section>
  );
}

function Bar({ share }: { share: number }): ReactNode {
  return (
    <div className="bar">
      <i style={{ width: `${100 * Math.max(0, share)}%` }} />
    </div>
  );
}
