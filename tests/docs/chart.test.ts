import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chart } from '../bench/suites/field/chart.mjs';

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');

test('the chart is drawn from the recorded results', () => {
  expect(read('../../docs/images/field.svg')).toBe(
    chart(JSON.parse(read('../bench/suites/field/results.json'))),
  );
});

test('the chart shows a loss as a shorter bar, and a stopped contender as none', () => {
  const nanoseconds = { 'parvi, bulk': 8, piecs: 2, koota: null };
  const svg = chart({
    machine: '',
    limitMs: 3000,
    cases: [{ workload: 'w', scale: 1, host: 'h', nanoseconds }],
  });
  const bars = [...svg.matchAll(/width="(\d+)" height="\d+" class="(bulk|peer)"/g)];
  expect(bars.map(([, width, kind]) => [kind, Number(width) / Number(bars[0][1])])).toEqual([
    ['bulk', 1],
    ['peer', 4],
  ]);
  expect(svg).toContain('stopped after 3 s');
});
