/** @jsxImportSource preact */
import type { VNode } from 'preact';

/** Bars in a view box that is 100 high and has a unit for each. Heights go from 0 to 1. */
export function barsPath(heights: readonly number[], width: number): string {
  const gap = (1 - width) / 2;
  return heights.map((height, i) => `M${i + gap} 100v-${Math.round(height * 100)}h${width}V100z`).join('');
}

/** The outline of bars that touch, in the same view box. They end at `right`. */
export function stepsPath(values: readonly number[], top: number, right: number): string {
  let path = `M${right - values.length} 100`;
  for (const value of values) path += `V${100 - Math.round((value / top) * 100)}h1`;
  return `${path}V100z`;
}

/** A line of figures, each under its name. */
export function Facts({ facts }: { facts: Record<string, string> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
