import { expect, test } from 'vitest';
import { expectText, useInspector, type Rig } from './rig.js';

const open = useInspector();

/** Has the panel read the world in each way that it can. */
async function lookAtEverything({ page, row, field, addTerm, select }: Rig): Promise<void> {
  await row(1).click();
  await expectText(field('Selected entity'), 'rpm a getter, not run');
  for (const name of ['Unmade', 'Engine', 'Carries', 'Position']) await select('Components', name);
  await page.getByRole('slider').waitFor();
  await page.getByRole('tab', { name: 'Entities' }).click();
  await field('Arrangement').selectOption('Tree by ChildOf');
  for (const term of ['Position', '!Unmade', 'Carries #7']) await addTerm(term);
  await expectText(page.locator('.status'), '1 match');
}

test("looking takes no tracker's events, runs no user code, and leaves stores and shared ids alone", async () => {
  const rig = await open();
  const before = await rig.run(
    ({ world, entity, query, footprint, Position, Enemy, Frozen, Added, Changed, Removed }) => {
      for (const tracker of [Added(Enemy), Changed(Position), Removed(Frozen)]) world.query(tracker);
      entity(5).add(Enemy);
      entity(6).set(Position, { y: 1 });
      entity(10).remove(Frozen);
      Object.assign(window, { sharedIds: query(world, [Position]) });
      return footprint();
    },
  );
  await lookAtEverything(rig);
  const after = await rig.run(
    ({ world, query, footprint, counts, Position, Enemy, Frozen, Added, Changed, Removed }) => ({
      footprint: footprint(),
      events: [Added(Enemy), Changed(Position), Removed(Frozen)].map((it) => world.query(it).map(Number)),
      userCode: counts.userCode,
      hasSameIds: Reflect.get(window, 'sharedIds') === query(world, [Position]),
    }),
  );
  expect(after).toEqual({ footprint: before, events: [[5], [6], [10]], userCode: 0, hasSameIds: true });
});

test('names and values stay text, and the panel has its styles with no style element or attribute', async () => {
  const { page, run, row, field, select } = await open();
  const markup = await run(({ MARKUP }) => MARKUP);
  await expectText(row(2), markup);
  await row(2).click();
  expect(await field(`${markup} ${markup}`).inputValue()).toBe(markup);
  await select('Components', 'Position');
  await page.getByRole('slider').waitFor();
  expect(await page.locator('parvi-inspector').locator('img, style, [style]').count()).toBe(0);
  expect(await field('parvi inspector').boundingBox()).toEqual({ x: 12, y: 18, width: 780, height: 440 });
});

test('the keyboard alone filters, walks the tree, edits, follows a link and closes the panel', async () => {
  const { page, run, ids, row, field } = await open();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focused = () => page.locator('parvi-inspector').locator(':focus').getAttribute('aria-label');
  await press('Tab', 'ArrowLeft');
  await page.getByRole('tabpanel', { name: 'Kernels' }).waitFor();
  await press('Home', 'Tab', 'Tab', 'Tab', 'ArrowDown');
  await page.keyboard.type('pro');
  await press('Enter');
  await expect.poll(ids).toEqual([1]);
  await press('Backspace', 'Tab', 'ArrowDown', 'Tab');
  await page.getByRole('treeitem', { name: '#3', expanded: false }).waitFor();

  await press('Home', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowDown');
  expect(await page.getByRole('tree').getAttribute('aria-activedescendant')).toBe('row-91');
  const place = ['aria-level', 'aria-posinset', 'aria-setsize'].map((name) => row(91).getAttribute(name));
  expect(await Promise.all(place)).toEqual(['2', '2', '2']);
  await press('Tab');
  expect(await focused()).toBe('Go to entity 3');
  await press('Enter', 'Tab', 'Tab');
  expect(await focused()).toBe('Position x');
  await page.keyboard.type('77');
  await press('Enter');
  expect(await run(({ entity, Position }) => entity(3).get(Position)!.x)).toBe(77);

  await field('Close the inspector').focus();
  await press('Enter');
  await page.getByRole('button', { name: 'Open the inspector' }).waitFor();
  await press('Enter');
  await field('Position x').waitFor();
  expect(await focused()).toBe('Close the inspector');
  // The first Tab was pressed on the page.
  expect(await run(({ counts }) => counts.pageKeys)).toBe(1);
});

test('closed or removed, the panel asks for no frame and times no kernel', async () => {
  const { page, run, field } = await open();
  const work = () =>
    run(async ({ counts, frames, footprint }) => {
      counts.frames = 0;
      await frames(3);
      return [counts.frames > 0, footprint().isTimingKernels];
    });
  expect(await work()).toEqual([true, true]);
  await field('Close the inspector').click();
  expect(await work()).toEqual([false, false]);
  await page.getByRole('button', { name: 'Open the inspector' }).click();
  expect(await work()).toEqual([true, true]);
  await run(({ remove }) => [remove(), remove()].length);
  expect(await work()).toEqual([false, false]);
  expect(await page.locator('parvi-inspector').count()).toBe(0);
});

test('the panel follows a world through growth, restore, reset, destroy and init', async () => {
  const { page, run, ids, row, field, edit, addTerm, select } = await open();
  await addTerm('Frozen');
  await row(20).click();
  await run(({ world, entity, codec, Position }) => {
    Object.assign(window, { saved: codec.save(world) });
    world.spawnMany(200_000, Position);
    entity(20).set(Position, { x: -1 });
  });
  await expect.poll(() => field('Position x').inputValue()).toBe('-1');
  await run(({ world, entity }) => [entity(20).destroy(), world.spawn().id()].length);
  await expectText(field('Selected entity'), 'has been destroyed');
  await run(({ world, codec }) => void codec.restore(world, Reflect.get(window, 'saved')));
  await expect.poll(() => field('Position x').inputValue()).toBe('20');

  await run(({ world, Position, Frozen }) => {
    world.reset();
    world.spawnMany(19);
    world.spawn(Position, Frozen);
  });
  await expect.poll(ids).toEqual([20]);
  await expectText(field('Selected entity'), 'has been destroyed');

  await select('Components', 'Position');
  await page.getByRole('slider').waitFor();
  await run(({ world }) => world.destroy());
  await expectText(page.getByRole('tabpanel'), 'This world is destroyed');
  await run(({ world, Position, Frozen }) => [world.init(), world.spawn(Position({ x: 8 }), Frozen)].length);
  await expectText(page.locator('.facts'), 'Least 8');
  await page.getByRole('tab', { name: 'Entities' }).click();
  await row(1).click();
  await edit('Position x', '9');
  expect(await run(({ entity, Position }) => entity(1).get(Position)!.x)).toBe(9);
});

test('a panel fills the parent that it is given, and a parent that is no element is refused', async () => {
  const { page, run, field } = await open();
  const refusal = await run(({ createWorld, mountInspector, remove }) => {
    remove();
    const parent = document.body.appendChild(document.createElement('div'));
    Object.assign(parent.style, { width: '500px', height: '400px' });
    const world = createWorld({ lazy: true });
    mountInspector(world, { parent });
    try {
      return void mountInspector(world, { parent: document.querySelector('#missing')! });
    } catch (error) {
      return String(error);
    }
  });
  expect(refusal).toContain('option "parent" of mountInspector must be an element of a page, but is null');
  expect(await field('parvi inspector').boundingBox()).toEqual({ x: 8, y: 8, width: 500, height: 400 });
  await expectText(page.getByRole('tabpanel'), 'waits for world.init()');
});
