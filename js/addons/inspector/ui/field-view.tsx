/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { summarise, type FieldSummary } from '../read/histogram.js';
import type { NumericField } from '../read/numeric-fields.js';
import { barsPath, Facts } from './charts.js';
import { countOf, formatCount, formatNumber } from './format.js';
import { useLive, useScan, useSession } from './hooks.js';
import { EntityLinks, useNavigation } from './links.js';

type Bins = Pick<FieldSummary, 'edges' | 'bins' | 'isWhole'>;

function describeBin({ edges, bins, isWhole }: Bins, bin: number): string {
  const [from, to] = [edges[bin], edges[bin + 1]];
  const range = isWhole && to - from === 1 ? `Exactly ${from}` : `From ${from} to under ${to}`;
  return `${range}: ${countOf(bins[bin], 'value')}`;
}

/** The arrow keys or the pointer choose a bar, and Enter or a click lists its entities. */
function Histogram({ field, ...summary }: Bins & { field: NumericField }): VNode {
  const { edges, bins } = summary;
  const navigation = useNavigation();
  const [pointed, setPointed] = useState<number>();
  const last = bins.length - 1;
  const active = pointed === undefined ? undefined : Math.max(0, Math.min(pointed, last));
  const tallest = Math.max(...bins);
  // A lone outlier is what the user is looking for, so every bin with a value gets a bar that can be seen.
  const heights = bins.map((count) => (count === 0 ? 0 : Math.max(0.025, count / tallest)));

  const list = (bin: number): void =>
    navigation.showMatches([{ mode: 'with', field, wanted: [edges[bin], edges[bin + 1]] }]);
  const binAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    return Math.max(0, Math.min(last, Math.floor(((clientX - left) / width) * bins.length)));
  };
  function onKeyDown(event: KeyboardEvent): void {
    const from = active ?? 0;
    const next = {
      ArrowLeft: from - 1,
      ArrowDown: from - 1,
      ArrowRight: from + 1,
      ArrowUp: from + 1,
      Home: 0,
      End: last,
    }[event.key];
    if (next !== undefined) setPointed(next);
    else if (event.key === 'Enter') list(from);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div
        class="chart histogram"
        role="slider"
        tabIndex={0}
        aria-label={`Histogram of ${field.name}`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={active ?? 0}
        aria-valuetext={describeBin(summary, active ?? 0)}
        onFocus={() => setPointed(active ?? 0)}
        onBlur={() => setPointed(undefined)}
        onPointerMove={(event) => setPointed(binAt(event))}
        onPointerLeave={() => setPointed(undefined)}
        onClick={(event) => list(binAt(event))}
        onKeyDown={onKeyDown}
      >
        <svg viewBox={`0 0 ${bins.length} 100`} preserveAspectRatio="none" aria-hidden="true">
          {active !== undefined && <rect class="pointed" x={active} width={1} height={100} />}
          <path d={barsPath(heights, 0.88)} />
        </svg>
      </div>
      <p class="axis">
        <span>{edges[0]}</span>
        <span>
          {active === undefined ? 'Click a bar to list its entities' : describeBin(summary, active)}
        </span>
        <span>{edges.at(-1)}</span>
      </p>
    </>
  );
}

/** The range, the histogram and the NaNs of one field. Give it a `key` for each field. */
export function FieldView({ field }: { field: NumericField }): VNode {
  const { world } = useSession();
  const scan = useScan(() => summarise(world, field), []);
  const summary = useLive(() => scan.latest && { ...scan.latest }, 250);
  if (summary === undefined) return <p class="hint">Reading the values…</p>;
  const { finite, infinite, nans, nanIds, min, max, sum, edges, bins, isWhole } = summary;
  const ifAny = (value: number): string => (finite > 0 ? formatNumber(value) : '–');
  return (
    <>
      <Facts
        facts={{
          Least: ifAny(min),
          Mean: ifAny(sum / finite),
          Greatest: ifAny(max),
          NaN: formatCount(nans),
          ...(infinite > 0 && { Infinite: formatCount(infinite) }),
        }}
      />
      {bins.length > 0 && <Histogram field={field} edges={edges} bins={bins} isWhole={isWhole} />}
      {nans > 0 && (
        <div class="warning" role="group" aria-label="Entities that hold NaN">
          <strong>Entities that hold NaN</strong>
          <EntityLinks ids={nanIds} count={nans} term={{ mode: 'with', field, wanted: 'NaN' }} />
        </div>
      )}
    </>
  );
}
