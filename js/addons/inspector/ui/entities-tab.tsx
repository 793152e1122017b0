/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Definition } from '../../../core/extension.js';
import { storesOf } from '../read/components.js';
import { keyOf, type EntityKey } from '../read/entity.js';
import type { Term } from '../read/filter.js';
import { EntityDetails } from './entity-details.js';
import { EntityList, EntityTree } from './entity-list.js';
import { useLive, useSession } from './hooks.js';
import { QueryBuilder } from './query-builder.js';

/** What the tab shows. The panel keeps it, so that it outlasts a visit to another tab. */
export interface EntitiesView {
  readonly terms: readonly Term[];
  /** The relation of the tree, or `undefined` for a flat list. */
  readonly relation: Definition | undefined;
  readonly selected: EntityKey | undefined;
  /** The entities from which links were followed to the selected one. */
  readonly trail: readonly EntityKey[];
  /** The objects that the user has opened. They stay open from one entity to the next. */
  readonly opened: Map<string, number>;
  /** What takes the focus from a link that has just gone. Each request is a new object. */
  readonly focus: { part: 'list' | 'details' | undefined };
}

interface Props {
  readonly view: EntitiesView;
  readonly onChange: (changes: Partial<EntitiesView>) => void;
}

function Arrangement({ view: { relation }, onChange }: Props): VNode | null {
  const { world } = useSession();
  const relations = useLive(() => {
    const used = storesOf(world).flatMap((store) => (store.isRelation ? store.definition : []));
    const isListed = relation === undefined || used.some(({ index }) => index === relation.index);
    return (isListed ? used : [...used, relation]).map((definition) => ({
      definition,
      label: definition.label,
    }));
  }, 1000);
  if (relations.length === 0) return null;
  return (
    <select
      aria-label="Arrangement"
      value={relation?.index ?? 0}
      onChange={({ currentTarget }) =>
        onChange({ relation: relations[currentTarget.selectedIndex - 1]?.definition })
      }
    >
      <option value={0}>Flat list</option>
      {relations.map(({ definition, label }) => (
        <option value={definition.index}>Tree by {label}</option>
      ))}
    </select>
  );
}

export function EntitiesTab({ view, onChange }: Props): VNode {
  const { world } = useSession();
  const { terms, relation, selected, trail, opened, focus } = view;
  const master = useRef<HTMLDivElement>(null);
  const details = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (focus.part === 'details') details.current!.focus();
    if (focus.part === 'list') master.current!.querySelector<HTMLElement>('.list')!.focus();
    focus.part = undefined;
  }, [focus]);

  const onSelect = (id: number): void => {
    if (world.isAlive(id)) onChange({ selected: keyOf(world, id), trail: [] });
  };
  const goBack = (): void =>
    onChange({ selected: trail.at(-1), trail: trail.slice(0, -1), focus: { part: 'details' } });
  return (
    <>
      <div ref={master} class="master">
        <div class="toolbar">
          <QueryBuilder terms={terms} onChange={(next) => onChange({ terms: next })} />
          <Arrangement view={view} onChange={onChange} />
        </div>
        {relation === undefined ? (
          <EntityList terms={terms} selected={selected} onSelect={onSelect} />
        ) : (
          <EntityTree
            key={relation.index}
            terms={terms}
            selected={selected}
            onSelect={onSelect}
            relation={relation}
          />
        )}
      </div>
      <div ref={details} class="details" role="group" aria-label="Selected entity" tabIndex={-1}>
        {trail.length > 0 && (
          <button class="back" onClick={goBack}>
            Back to #{trail.at(-1)!.id}
          </button>
        )}
        {selected === undefined ? (
          <p class="hint">Select an entity to see and edit its values.</p>
        ) : (
          <EntityDetails key={Object.values(selected).join()} entity={selected} opened={opened} />
        )}
      </div>
    </>
  );
}
