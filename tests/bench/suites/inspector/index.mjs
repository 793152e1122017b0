const PARENTS = 500_000;
const FRAMES_IN_A_ROUND = 30;

/** @typedef {{ tab: string, row: string, shows: string, isTree?: boolean, scrolls?: boolean, isClosed?: boolean }} Case */

/**
 * @template Found
 * @param {() => Found | null | undefined} find
 * @returns {Promise<Found>}
 */
async function until(find) {
  for (let frame = 0; frame < 3000; frame++) {
    const found = find();
    if (found) return found;
    await new Promise(requestAnimationFrame);
  }
  throw new Error(`The panel never showed ${String(find)}`);
}

/** @returns {Promise<() => void>} A step of the app, whose inspector is on the page. */
async function startApp() {
  const { ChildOf, createWorld, addComponent, getStore, setNames, trait, types } = await import('parvi');
  const { kernel } = await import('parvi/kernel');
  const { mountInspector } = await import('parvi/inspector');
  const Body = trait({ x: types.f32(), y: types.f32(), speed: types.f32() }, { capacity: 2 * PARENTS + 1 });
  const move = kernel([Body], {}, ([body]) => {
    body.x = body.x.add(body.speed);
    body.y = body.y.sub(body.speed);
  });
  setNames({ Body, move });
  const world = createWorld();
  for (const id of world.spawnMany(2 * PARENTS, Body)) getStore(world, Body).speed[id] = Math.sin(id);
  for (let id = 1; id <= PARENTS; id++) addComponent(world, PARENTS + id, ChildOf(id));
  mountInspector(world);
  return () => move.runSync(world);
}

/**
 * @param {Case} params
 * @returns {Promise<import('../../harness/suite.mjs').Trial>}
 */
async function trialOf({ tab, row, shows, isTree, scrolls, isClosed }) {
  // Callbacks run in the order of their requests, so this one goes ahead of the panel's in every frame.
  const { port1, port2 } = new MessageChannel();
  let start = 0;
  const begin = () => {
    requestAnimationFrame(begin);
    port2.postMessage(null);
    start = performance.now();
  };
  requestAnimationFrame(begin);
  port1.start();

  const step = await startApp();
  const root = /** @type {ShadowRoot} */ (document.querySelector('parvi-inspector')?.shadowRoot);
  /** @type {(selector: string, text?: string) => Promise<HTMLElement>} */
  const find = (selector, text = '') =>
    until(() =>
      /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]).find((it) =>
        it.innerText.startsWith(text),
      ),
    );
  step();
  (await find('[role=tab]', tab)).click();
  if (isTree) {
    const select = /** @type {HTMLSelectElement} */ (await find('select'));
    select.selectedIndex = 1;
    select.dispatchEvent(new Event('change'));
    await find('[role=treeitem]');
  }
  (await find('.list .row', row)).click();
  const list = await find('.list');
  await find(shows);
  if (isClosed) (await find('[aria-label="Close the inspector"]')).click();

  /** @type {number[]} */
  const times = [];
  let warmUpFrames = 0;
  return {
    items: 1,
    async measure() {
      let sum = 0;
      for (let frame = -1; frame < FRAMES_IN_A_ROUND; frame++) {
        await new Promise((resolve) => (port1.onmessage = resolve));
        let time = performance.now() - start;
        step();
        if (scrolls) {
          const before = performance.now();
          list.dispatchEvent(new WheelEvent('wheel', { deltaY: 100, cancelable: true }));
          // Preact draws in a microtask.
          await Promise.resolve();
          time += performance.now() - before;
        }
        if (frame < 0) continue;
        sum += time;
        times.push(time);
      }
      warmUpFrames ||= times.length;
      return sum / FRAMES_IN_A_ROUND;
    },
    async check() {
      await find(isClosed ? '.launcher' : shows);
    },
    figures() {
      const sorted = times.slice(warmUpFrames).sort((a, b) => a - b);
      return {
        'ms, 95th percentile of frames': sorted[Math.floor(sorted.length * 0.95)],
      };
    },
  };
}

const entity = { tab: 'Entities', row: '#1', shows: '[aria-label="Sources of ChildOf"]' };

/** @type {import('../../harness/suite.mjs').Suite<Case>} */
export default {
  title: "the main thread's work in a frame with the inspector on a million entities; an item is a frame",
  cases: [
    { name: 'closed', ...entity, isClosed: true },
    { name: 'an entity', ...entity },
    { name: 'scrolling', ...entity, scrolls: true },
    { name: 'the tree', ...entity, isTree: true },
    { name: 'a histogram', tab: 'Components', row: 'Body', shows: '.histogram' },
    { name: 'a kernel', tab: 'Kernels', row: 'move', shows: '.chart' },
  ].map((params) => ({ ...params, host: 'Chromium' })),
  contenders: { parvi: trialOf },
  ratios: [],
};
