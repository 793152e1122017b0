/** @jsxImportSource preact */
import type { VNode } from 'preact';
import { runningThreads } from '../../../core/extension.js';
import { runtimeInfo } from '../../../index.js';
import { countEntities } from '../read/components.js';
import { countOf, formatBytes } from './format.js';
import { useLive, useScan, useSession } from './hooks.js';

/** The world's entities, and the engine's memory and threads. */
export function Totals(): VNode {
  const { world } = useSession();
  const scan = useScan(() => countEntities(world), []);
  const totals = useLive(() => {
    // `runtimeInfo` would start the engine for a lazy world.
    if (world.engine === undefined) return undefined;
    const { heapBytes, threads, reason } = runtimeInfo();
    return {
      entities: scan.latest === undefined ? '' : countOf(scan.latest, 'entity', 'entities'),
      memory: formatBytes(heapBytes),
      threads: `${runningThreads()} of ${countOf(threads, 'thread')}`,
      reason,
    };
  }, 500);
  const why = totals?.reason && `There is one thread because ${totals.reason}`;
  return (
    <p class="totals">
      <span>{totals?.entities}</span>
      <span title="The engine's memory in use, for all worlds">{totals?.memory}</span>
      <span
        title={why ?? 'Workers start with the first job that is large enough to share'}
        aria-description={why}
      >
        {totals?.threads}
      </span>
    </p>
  );
}
