// `node tests/bench/chart.mjs` draws the chart of docs/performance.md from the recorded results.
import { readFileSync, writeFileSync } from 'node:fs';
import { chart } from './suites/field/chart.mjs';

const results = JSON.parse(readFileSync(new URL('suites/field/results.json', import.meta.url), 'utf8'));
writeFileSync(new URL('../../docs/images/field.svg', import.meta.url), chart(results));
