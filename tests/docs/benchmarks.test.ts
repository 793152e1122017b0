import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readRecordings } from '../bench/harness/recordings.mjs';
import { report } from '../bench/harness/report.mjs';
import { suiteUrl } from '../bench/harness/suite.mjs';
import { summarize } from '../bench/harness/summary.mjs';
import { barChart } from '../bench/pages/bar-chart.mjs';
import { generatePages } from '../bench/pages/index.mjs';
import { missedTargets } from '../bench/pages/performance.mjs';
import { fillRegions } from '../bench/pages/regions.mjs';

test('the tables and charts are what the recorded results give', async () => {
  for (const [path, text] of await generatePages()) {
    expect(readFileSync(path, 'utf8'), `${path} is stale. Run npm run bench:docs.`).toBe(text);
  }
}, 30_000);

test('every recording belongs to a suite', () => {
  expect([...readRecordings().keys()].filter((name) => !existsSync(new URL(suiteUrl(name))))).toEqual([]);
});

test('a region is replaced, and one that is lost or unknown is an error', () => {
  const page = 'before\n<!-- generated: a -->\nold\n<!-- end -->\nafter';
  expect(fillRegions(page, { a: 'new' })).toBe('before\n<!-- generated: a -->\n\nnew\n\n<!-- end -->\nafter');
  expect(() => fillRegions(page, { a: '', b: '' })).toThrow('marks the regions a, but needs a, b');
  expect(() => fillRegions(page, { b: '' })).toThrow('marks the regions a, but needs b');
});

function summaryOf(name: string, times: Record<string, number[]>, stopped: string[] = []) {
  const rivals = [...Object.keys(times).slice(1), ...stopped];
  const suite = {
    contenders: Object.fromEntries(['own', ...rivals].map((contender) => [contender, () => undefined])),
    ratios: [{ label: 'gain', of: 'own', over: rivals, atLeast: 2 }],
  };
  const outcome = { rounds: new Map(Object.entries(times)), figures: new Map(), stopped };
  return { name, host: 'Node', disturbed: false, ...summarize(suite, {}, outcome) };
}

describe('a summary', () => {
  test("takes the median of each round's ratio to the fastest rival", () => {
    const { nanoseconds, ratios } = summaryOf('a', {
      own: [1, 2, 10],
      slow: [50, 50, 50],
      fast: [4, 20, 30],
    });
    expect(nanoseconds).toEqual({ own: 2, slow: 50, fast: 20 });
    expect(ratios).toEqual({ gain: { value: 4, atLeast: 2, met: true } });
  });

  test('does not round a miss up to its target', () => {
    expect(report([summaryOf('a', { own: [1], peer: [1.99999] })])).toContain('2.00 (≥ 2 MISSED)');
  });
});

describe('a report', () => {
  test('names a stopped contender and a disturbed case', () => {
    const text = report([{ ...summaryOf('a', { own: [1] }, ['peer']), disturbed: true }], 3000);
    expect(text).toMatch(/\| peer +\| over 3 s \|/);
    expect(text).toContain('Other programs were running around these cases: a.');
  });

  test('splits a wide table, and keeps every time once', () => {
    const names = ['own', ...'bcdefghijklm'];
    const cases = names.map((name, row) =>
      summaryOf(
        name,
        Object.fromEntries(names.map((contender, i) => [contender, [1000 + row * names.length + i]])),
      ),
    );
    const text = report(cases);
    expect(Math.max(...text.split('\n').map((line) => line.split('|').length - 2))).toBeLessThanOrEqual(7);
    const printed = text.match(/\b1\d{3}\b/g)?.map(Number);
    expect(printed?.sort()).toEqual(Array.from({ length: names.length ** 2 }, (_, i) => 1000 + i));
  });
});

test('the summary counts the missed targets, and names the widest miss', () => {
  const cases = [1.9, 0.5, 3, 1].map((gain) => summaryOf(`gain of ${gain}`, { own: [1], peer: [gain] }));
  const text = missedTargets(new Map([['s', { title: '', machine: '', date: '', rounds: 1, cases }]]));
  expect(text).toContain('1 of the 4 ratios');
  expect(text).toMatch(/\| 3 of 4 \| gain of 0.5 \(gain\) \| +0.500 \| +≥ 2 \|/);
});

test('a chart shows a loss as a shorter bar, and a stopped contender as none', () => {
  const svg = barChart({
    title: '',
    caption: '',
    series: (['main', 'peer', 'peer'] as const).map((colour) => ({ label: '', colour })),
    rows: [[{ title: '', times: [8, 2, null] }]],
  });
  const bars = [...svg.matchAll(/width="(\d+)" height="\d+" class="(main|peer)"/g)];
  expect(bars.map(([, width, colour]) => [colour, Number(width) / Number(bars[0][1])])).toEqual([
    ['main', 1],
    ['peer', 4],
  ]);
  expect(svg).toContain('stopped');
});
