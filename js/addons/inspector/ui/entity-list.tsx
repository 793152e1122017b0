/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Definition, Store, WorldState } from '../../../core/extension.js';
import { storesOf } from '../read/components.js';
import { isLiving, nameOfEntity, type EntityKey } from '../read/entity.js';
import { selectIds, type Term } from '../read/filter.js';
import { Hierarchy } from '../read/hierarchy.js';
import type { IdSet } from '../read/id-set.js';
import { TreeRows } from '../read/tree-rows.js';
import { countOf, formatCount } from './format.js';
import { useRedraw, useScan, useSession } from './hooks.js';
import { VirtualList, type ListRow, type ListSource } from './virtual-list.js';

const INDENT = 14;
/** Deeper levels are not indented further, so that their rows stay in view. */
const MAX_INDENTS = 12;

interface Props {
  readonly terms: readonly Term[];
  readonly selected: EntityKey | undefined;
  readonly onSelect: (id: number) => void;
}

interface EntityRow extends ListRow {
  readonly name: string | undefined;
  /** Tags and prefabs say best what an entity is, so they come before the components with values. */
  readonly tags: string;
  readonly others: string;
}

interface BranchRow extends EntityRow {
  readonly children: number;
  /** False for an ancestor that is there only to lead to a match. */
  readonly isMatch: boolean;
}

const isTag = (store: Store): boolean =>
  !store.hasData && !store.isRelation && store.definition.kind !== 'custom';

function rowReader(world: WorldState): (id: number) => EntityRow {
  const stores = storesOf(world);
  return (id) => {
    let [tags, others] = ['', world.isAlive(id) ? '' : '(destroyed)'];
    for (const store of stores) {
      if (!store.has(id)) continue;
      if (isTag(store)) tags += `${store.definition.label}  `;
      else others += `${store.definition.label}  `;
    }
    return { key: id, name: nameOfEntity(world, id), tags, others };
  };
}

function drawEntity({ key, name, tags, others }: EntityRow): VNode {
  return (
    <>
      <span class="id">{name === undefined ? `#${key}` : `#${key} ${name}`}</span>
      <span class="rest">
        <span class="tag">{tags}</span>
        {others}
      </span>
    </>
  );
}

const statusOf = ({ count }: IdSet, terms: readonly Term[]): string =>
  terms.length === 0 ? countOf(count, 'entity', 'entities') : countOf(count, 'match', 'matches');

/** The entities that match, in order of id. */
export function EntityList({ terms, selected, onSelect }: Props): VNode {
  const { world } = useSession();
  const scan = useScan<IdSet>((spare) => selectIds(world, terms, spare), [terms]);
  const read = (): ListSource<EntityRow> | undefined => {
    const [ids, rowOf] = [scan.latest, rowReader(world)];
    return (
      ids && {
        count: ids.count,
        selected: selected && isLiving(world, selected) ? ids.indexOf(selected.id) : -1,
        status: statusOf(ids, terms),
        at: (index) => rowOf(ids.at(index)),
      }
    );
  };
  return (
    <VirtualList
      label="Entities"
      role="listbox"
      read={read}
      draw={drawEntity}
      onSelect={(row) => onSelect(row.key)}
      revealOn={useMemo(() => ({}), [selected, terms])}
    />
  );
}

/** The entities that match, under their ancestors along a relation. */
export function EntityTree({ terms, selected, onSelect, relation }: Props & { relation: Definition }): VNode {
  const { world } = useSession();
  const redraw = useRedraw();
  const open = useRef(new Set<number>()).current;
  const revealOn = useMemo(() => ({ hasOpenedPath: false }), [selected, terms]);
  const scan = useScan<Hierarchy>(
    (spare = new Hierarchy()) => spare.fill(world, relation, terms),
    [terms, relation],
  );

  function read(): ListSource<BranchRow> | undefined {
    const tree = scan.latest;
    if (tree === undefined) return undefined;
    if (selected !== undefined && !revealOn.hasOpenedPath) {
      revealOn.hasOpenedPath = true;
      for (let id = tree.parentOf(selected.id); id >= 0 && id < tree.root; id = tree.parentOf(id))
        open.add(id);
    }
    const [rows, rowOf] = [new TreeRows(tree, open), rowReader(world)];
    return {
      count: rows.count,
      selected: selected && isLiving(world, selected) ? rows.indexOf(selected.id) : -1,
      status: statusOf(tree.matches, terms),
      at(index) {
        const { id, ...place } = rows.at(index);
        const isOpen = place.children > 0 ? open.has(id) : undefined;
        return { ...rowOf(id), ...place, isOpen, isMatch: tree.matches.has(id) };
      },
    };
  }

  function toggle(id: number): void {
    if (!open.delete(id)) open.add(id);
    redraw();
  }

  function onSideways({ key, level, isOpen }: BranchRow, isRight: boolean): void {
    const tree = scan.latest!;
    if (isOpen === !isRight) toggle(key);
    else if (isRight && isOpen) onSelect(tree.childAt(key, 0));
    else if (!isRight && level! > 1) onSelect(tree.parentOf(key));
  }

  const draw = (row: BranchRow): VNode => (
    <>
      <svg width={Math.min(row.level! - 1, MAX_INDENTS) * INDENT} height={1} aria-hidden="true" />
      <span class="twisty" aria-hidden="true" onClick={() => row.children > 0 && toggle(row.key)} />
      <span class={row.isMatch ? 'entity' : 'entity ancestor'}>{drawEntity(row)}</span>
      {row.children > 0 && <span class="badge">{formatCount(row.children)}</span>}
    </>
  );
  return (
    <VirtualList
      label="Entities"
      role="tree"
      read={read}
      draw={draw}
      onSelect={(row) => onSelect(row.key)}
      onSideways={onSideways}
      revealOn={revealOn}
    />
  );
}
