/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { nameOf } from '../../../core/util/names.js';
import { runtimeInfo } from '../../../index.js';
import { describeTerms, LOGGED_FRAMES, type KernelHistory } from '../read/kernel-log.js';
import { Facts, stepsPath } from './charts.js';
import { countOf, formatCount, formatTime } from './format.js';
import { useLive, useSession } from './hooks.js';
import { VirtualList, type ListRow, type ListSource } from './virtual-list.js';

const SPARKLINE_FRAMES = 30;

interface Props {
  /** A kernel's serial. */
  readonly selected: number | undefined;
  readonly onSelect: (serial: number) => void;
}

interface KernelRow extends ListRow {
  readonly name: string;
  readonly isCompiled: boolean;
  readonly path: string;
  readonly matches: string;
  readonly time: string;
}

const titleOf = ({ latest, serial }: KernelHistory): string => nameOf(latest.kernel) ?? `kernel ${serial}`;
/** Why it runs as JavaScript. A recorded kernel never does, and has no such property. */
const reasonOf = ({ latest }: KernelHistory): string | undefined =>
  (latest.kernel as { reason?: string }).reason;
const meanOf = (times: readonly number[]): number => times.reduce((a, b) => a + b, 0) / (times.length || 1);

/** The least of 0.1, 0.2, 0.5, 1, 2 and so on that no time exceeds. */
function topOf(times: readonly number[]): number {
  const greatest = Math.max(0.1, ...times);
  const power = 10 ** Math.floor(Math.log10(greatest));
  return power * ([1, 2, 5].find((digit) => digit * power >= greatest) ?? 10);
}

function drawKernel({ name, isCompiled, path, matches, time }: KernelRow): VNode {
  return (
    <>
      <span class="name">{name}</span>
      {!isCompiled && (
        <span class="badge slow" role="img" aria-label="not compiled" title="Not compiled">
          JS
        </span>
      )}
      <svg
        class="sparkline"
        viewBox={`0 0 ${SPARKLINE_FRAMES} 100`}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        <path d={path} />
      </svg>
      <span class="figure">{matches}</span>
      <span class="figure">{time}</span>
    </>
  );
}

function KernelDetails({ serial }: { serial: number | undefined }): VNode {
  const { kernels } = useSession();
  const reading = useLive(() => {
    const history = [...kernels.histories.values()].find((candidate) => candidate.serial === serial);
    if (history === undefined) return undefined;
    const { terms, matches, threads } = history.latest;
    const [title, reason, times] = [titleOf(history), reasonOf(history), kernels.timesOf(history)];
    return { title, reason, times, query: describeTerms(terms), matches, threads };
  }, 200);
  if (reading === undefined)
    return (
      <p class="hint">Kernels and compiled systems appear here as they run. Select one to see its chart.</p>
    );

  const { title, reason, times, query, matches, threads } = reading;
  const top = topOf(times);
  const frames = countOf(times.length, 'frame');
  return (
    <>
      <h2>
        {title} <small>{reason === undefined ? 'compiled' : 'not compiled'}</small>
      </h2>
      <p class="terms">[{query}]</p>
      {reason !== undefined && (
        <p class="warning">
          <strong>It runs as JavaScript:</strong> {reason}
        </p>
      )}
      <Facts
        facts={{
          Mean: formatTime(meanOf(times)),
          Slowest: formatTime(Math.max(0, ...times)),
          Matches: formatCount(matches),
          Threads: reason !== undefined || threads === 1 ? '1' : `up to ${threads}`,
        }}
      />
      <div class="chart" role="img" aria-label={`The time of ${title} in each of the last ${frames}`}>
        <svg viewBox={`0 0 ${LOGGED_FRAMES} 100`} preserveAspectRatio="none">
          <path d={stepsPath(times, top, LOGGED_FRAMES)} />
        </svg>
        <span class="top">{formatTime(top)}</span>
      </div>
      <p class="axis">
        <span>{LOGGED_FRAMES} frames ago</span>
        <span>now</span>
      </p>
    </>
  );
}

export function KernelsTab({ selected, onSelect }: Props): VNode {
  const { kernels, world } = useSession();
  const reason = useLive(() => world.engine && runtimeInfo().reason, 2000);

  function read(): ListSource<KernelRow> {
    const histories = [...kernels.histories.values()];
    const total = histories.reduce((sum, history) => sum + meanOf(kernels.timesOf(history)), 0);
    return {
      count: histories.length,
      selected: histories.findIndex(({ serial }) => serial === selected),
      status: `${countOf(histories.length, 'kernel')}, ${formatTime(total)} a frame`,
      at(index) {
        const history = histories[index];
        const times = kernels.timesOf(history);
        const recent = times.slice(-SPARKLINE_FRAMES);
        return {
          key: history.serial,
          name: titleOf(history),
          isCompiled: reasonOf(history) === undefined,
          path: stepsPath(recent, topOf(recent), SPARKLINE_FRAMES),
          matches: formatCount(history.latest.matches),
          time: formatTime(meanOf(times)),
        };
      },
    };
  }

  return (
    <>
      <div class="master">
        <div class="row heading" aria-hidden="true">
          <span class="name">Kernel</span>
          <span class="figure">Matches</span>
          <span class="figure">Mean</span>
        </div>
        <VirtualList
          label="Kernels, with their matches and mean time"
          role="listbox"
          read={read}
          draw={drawKernel}
          onSelect={({ key }) => onSelect(key)}
          revealOn={selected}
        />
      </div>
      <div class="details" role="group" aria-label="Selected kernel" tabIndex={0}>
        <KernelDetails serial={selected} />
        {reason !== undefined && <p class="hint">There is one thread because {reason}</p>}
      </div>
    </>
  );
}
