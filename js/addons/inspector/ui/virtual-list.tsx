/** @jsxImportSource preact */
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { useLive, useRedraw, useStable } from './hooks.js';
import { ROW_HEIGHT } from './styles.js';

/** Browsers cut an element off at 17 or 33 million device pixels, and place things less exactly well before that. */
const MAX_HEIGHT = 2_000_000;
const REFRESH_MS = 200;

/** Plain data, so that two readings can be compared. */
export interface ListRow {
  readonly key: number;
  /** The rest are for a tree. */
  readonly level?: number;
  readonly position?: number;
  readonly siblings?: number;
  readonly isOpen?: boolean;
}

/** A list as it is now. It is good until the app next runs. */
export interface ListSource<Row> {
  readonly count: number;
  /** The index of the selected row, or -1. */
  readonly selected: number;
  /** The line under the list. */
  readonly status: string;
  at(index: number): Row;
}

interface Props<Row> {
  readonly label: string;
  readonly role: 'listbox' | 'tree';
  /** Gives `undefined` until there is something to show. */
  readonly read: () => ListSource<Row> | undefined;
  readonly draw: (row: Row) => ComponentChildren;
  readonly onSelect: (row: Row) => void;
  /** For the left and right arrow keys, on the selected row. */
  readonly onSideways?: (row: Row, isRight: boolean) => void;
  /** Whenever this changes, the selected row is brought into view. */
  readonly revealOn: unknown;
}

/** Where the list is scrolled to. */
interface Position {
  /** In pixels of the list at its true height, which the scroll bar only approximates. */
  offset: number;
  /** The `scrollTop` that goes with `offset`. Any other comes from the user. */
  scrollTop: number;
  revealed: unknown;
}

interface RowProps<Row> {
  readonly row: Row;
  readonly index: number;
  readonly count: number;
  readonly isSelected: boolean;
  /** The list's latest props. */
  readonly list: { readonly current: Props<Row> };
}

/** A row that stays in view keeps its elements, so a scroll lays out only the rows that it uncovers. */
function RowView<Row extends ListRow>({ row: latest, index, count, isSelected, list }: RowProps<Row>): VNode {
  const row = useStable(latest);
  const content = useMemo(() => list.current.draw(row), [row]);
  return useMemo(
    () => (
      <div
        id={`row-${row.key}`}
        class="row"
        role={list.current.role === 'tree' ? 'treeitem' : 'option'}
        aria-selected={isSelected}
        aria-level={row.level}
        aria-posinset={(row.position ?? index) + 1}
        aria-setsize={row.siblings ?? count}
        aria-expanded={row.isOpen}
        onClick={() => list.current.onSelect(row)}
      >
        {content}
      </div>
    ),
    [row, index, count, isSelected],
  );
}

/** A list of any length that draws only the rows in view. The selection follows the arrow keys. */
export function VirtualList<Row extends ListRow>(props: Props<Row>): VNode {
  const { label, role, read, onSelect, onSideways, revealOn } = props;
  const list = useRef(props);
  list.current = props;
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useRef<HTMLDivElement>(null);
  const position = useRef<Position>({ offset: 0, scrollTop: 0, revealed: undefined }).current;
  const [height, setHeight] = useState(0);
  const redraw = useRedraw();

  const { count, selected, status, first, rows, isBusy } = useLive(() => {
    const source = read();
    const { count = 0, selected = -1, status = 'Searching…' } = source ?? {};
    if (source !== undefined && height > 0 && position.revealed !== revealOn) {
      position.revealed = revealOn;
      const top = selected * ROW_HEIGHT;
      if (selected >= 0)
        position.offset = Math.min(top, Math.max(position.offset, top + ROW_HEIGHT - height));
    }
    position.offset = Math.max(0, Math.min(position.offset, count * ROW_HEIGHT - height));
    const first = Math.floor(position.offset / ROW_HEIGHT);
    const length = Math.min(count - first, Math.ceil(height / ROW_HEIGHT) + 1);
    const rows = Array.from({ length }, (_, i) => source!.at(first + i));
    return { count, selected, status, first, rows, isBusy: source === undefined };
  }, REFRESH_MS);

  const trueRange = Math.max(0, count * ROW_HEIGHT - height);
  const scrollRange = Math.min(trueRange, MAX_HEIGHT);
  const scale = scrollRange === 0 ? 1 : trueRange / scrollRange;

  useLayoutEffect(() => {
    const { ResizeObserver } = scroller.current!.ownerDocument.defaultView!;
    const observer = new ResizeObserver(([entry]) => setHeight(Math.floor(entry.contentRect.height)));
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, []);

  // Setting `scrollTop` forces a layout and stops a smooth scroll, so it is left alone when it is right already.
  useLayoutEffect(() => {
    if (Math.abs(position.offset / scale - position.scrollTop) < 1) return;
    scroller.current!.scrollTop = position.offset / scale;
    position.scrollTop = scroller.current!.scrollTop;
  }, [position.offset, scale]);
  const overhang = position.offset - first * ROW_HEIGHT;
  useLayoutEffect(() => void (viewport.current!.scrollTop = overhang), [overhang]);

  function onScroll(): void {
    const { scrollTop } = scroller.current!;
    if (scrollTop === position.scrollTop) return;
    position.scrollTop = scrollTop;
    position.offset = scrollTop > scrollRange - 1 ? trueRange : scrollTop * scale;
    redraw();
  }

  /** In a list that is scaled down, the browser's own step would skip whole screens of rows. */
  function onWheel(event: WheelEvent): void {
    if (scale === 1 || event.ctrlKey) return;
    event.preventDefault();
    position.offset += event.deltaY * [1, ROW_HEIGHT, height][event.deltaMode];
    redraw();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const source = read();
    if (source === undefined || source.count === 0 || event.altKey || event.metaKey) return;
    const page = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);
    const by = (step: number): number => (source.selected < 0 ? first : source.selected + step);
    const moves: Partial<Record<string, number>> = {
      ArrowDown: by(1),
      ArrowUp: by(-1),
      PageDown: by(page),
      PageUp: by(-page),
      Home: 0,
      End: Infinity,
      ' ': by(0),
    };
    const index = moves[event.key];
    if (index !== undefined) onSelect(source.at(Math.max(0, Math.min(index, source.count - 1))));
    else if (onSideways && source.selected >= 0 && /^Arrow(Left|Right)$/.test(event.key))
      onSideways(source.at(source.selected), event.key === 'ArrowRight');
    else return;
    event.preventDefault();
    position.revealed = position;
    redraw();
  }

  const isSelectedInView = selected >= first && selected < first + rows.length;
  return (
    <>
      <div
        ref={scroller}
        class="list"
        role={role}
        tabIndex={0}
        aria-label={label}
        aria-busy={isBusy}
        aria-activedescendant={isSelectedInView ? `row-${rows[selected - first].key}` : undefined}
        onScroll={onScroll}
        onWheel={onWheel}
        onKeyDown={onKeyDown}
      >
        <div ref={viewport} class="viewport" role="none">
          {rows.map((row, i) => (
            <RowView
              key={row.key}
              row={row}
              index={first + i}
              count={count}
              isSelected={first + i === selected}
              list={list}
            />
          ))}
        </div>
        {/* An SVG takes its size from an attribute, where any other element would need an inline style. */}
        <svg class="spacer" width={1} height={scrollRange} aria-hidden="true" />
      </div>
      <p class="status">{status}</p>
    </>
  );
}
