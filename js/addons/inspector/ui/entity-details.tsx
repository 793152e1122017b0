/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Definition } from '../../../core/extension.js';
import { storesOf } from '../read/components.js';
import { editCell, isLiving, nameOfEntity, sectionsOf, type EntityKey } from '../read/entity.js';
import { selectIds, type Term } from '../read/filter.js';
import type { IdSet } from '../read/id-set.js';
import { useLive, useRedraw, useScan, useSession } from './hooks.js';
import { EntityLinks } from './links.js';
import { ValueRowView, type RowActions } from './value-row.js';

const REFRESH_MS = 100;
const LISTED_SOURCES = 8;

/** The entities that have `target` as a target of one relation. */
function Sources({ definition, target }: { definition: Definition; target: number }): VNode | null {
  const { world } = useSession();
  const term = useMemo((): Term => ({ mode: 'with', definition, target }), [definition, target]);
  const scan = useScan<IdSet>((spare) => selectIds(world, [term], spare), [term]);
  const { ids, count } = useLive(
    () => ({ ids: scan.latest?.first(LISTED_SOURCES) ?? [], count: scan.latest?.count ?? 0 }),
    500,
  );
  if (count === 0) return null;
  return (
    <div class="section" role="group" aria-label={`Sources of ${definition.label}`}>
      <h3>
        {definition.label} <small>pointing here</small>
      </h3>
      <EntityLinks ids={ids} count={count} term={term} />
    </div>
  );
}

/** One entity's values. Give it a `key` for each entity, so that no half-typed text goes to another. */
export function EntityDetails({ entity, opened }: { entity: EntityKey; opened: Map<string, number> }): VNode {
  const { world } = useSession();
  const { id } = entity;
  const redraw = useRedraw();
  const actions = useRef<RowActions>({
    edit(rowKey, lane, text) {
      redraw();
      return editCell(world, entity, opened, { rowKey, lane }, text);
    },
    showEntries(rowKey, count) {
      opened.set(rowKey, count);
      redraw();
    },
  }).current;

  const reading = useLive(() => {
    if (!isLiving(world, entity)) return undefined;
    // The version is 0 for an entity that has never been a target, which spares most entities a scan.
    const pointing = storesOf(world).filter(
      (store) => store.isRelation && world.running().sourcesVersion(store.index, id) !== 0,
    );
    const relations = pointing.map((store) => store.definition);
    return { name: nameOfEntity(world, id), sections: sectionsOf(world, id, opened), relations };
  }, REFRESH_MS);

  const tags = reading?.sections.filter(({ rows }) => rows.length === 0) ?? [];
  return (
    <>
      <h2>
        {`#${id} ${reading?.name ?? ''}`.trim()} <small>generation {entity.generation}</small>
      </h2>
      {reading === undefined && <p class="hint">This entity has been destroyed.</p>}
      {reading?.sections.length === 0 && <p class="hint">This entity has no components.</p>}
      {tags.length > 0 && (
        <ul class="tags" aria-label="Components without values">
          {tags.map(({ key, title, kind }) => (
            <li key={key} title={kind}>
              {title}
            </li>
          ))}
        </ul>
      )}
      {reading?.sections.map(
        ({ key, title, kind, rows }) =>
          rows.length > 0 && (
            <div key={key} class="section" role="group" aria-label={title}>
              <h3>
                {title} <small>{kind}</small>
              </h3>
              {rows.map((row) => (
                <ValueRowView key={row.key} row={row} actions={actions} />
              ))}
            </div>
          ),
      )}
      {reading?.relations.map((definition) => (
        <Sources key={definition.index} definition={definition} target={id} />
      ))}
    </>
  );
}
