/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { Definition } from '../../../core/extension.js';
import { editCell, isLiving, nameOfEntity, sectionsOf, type EntityKey } from '../read/entity.js';
import { relationsTo, sourcesPass } from '../read/sources.js';
import { useLive, useRedraw, useScan, useSession } from './hooks.js';
import { EntityLinks } from './links.js';
import { ValueRowView, type RowActions } from './value-row.js';

const REFRESH_MS = 125;

/** The entities that have `target` as a target of one relation. */
function Sources({ definition, target }: { definition: Definition; target: number }): VNode | null {
  const { world } = useSession();
  const scan = useScan(sourcesPass(world, definition, target), [definition, target]);
  const { ids = [], count = 0 } = useLive(() => scan.latest, 300) ?? {};
  if (count === 0) return null;
  return (
    <div class="section" role="group" aria-label={`Sources of ${definition.label}`}>
      <h3>
        {definition.label} <small>pointing here</small>
      </h3>
      <EntityLinks ids={ids} count={count} term={{ mode: 'with', definition, target }} />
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
    const relations = relationsTo(world, id);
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
