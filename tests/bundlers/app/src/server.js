import { createElement } from 'react';
import { renderToString } from 'react-dom/server';
import { List } from './list.js';
import { makeWorker } from './node-worker.js';
import { scenario } from './scenario.js';

const html = renderToString(createElement(List));
console.log(JSON.stringify({ ...(await scenario(makeWorker)), html }));
