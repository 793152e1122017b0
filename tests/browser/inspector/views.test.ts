import { describe, expect, test } from 'vitest';
import { expectText, useInspector } from './rig.js';

const open = useInspector();

describe('the list of entities', () => {
  test('follows the query that the user builds, and the world', async () => {
    const { page, run, ids, addTerm } = await open();
    await expectText(page.locator('.status'), '101 entities');
    await addTerm('froz');
    await addTerm('!enemy');
    await expect.poll(ids).toEqual([10, 30, 50, 70, 90]);
    await run(({ entity, Frozen }) => [entity(30).destroy(), entity(33).add(Frozen)].length);
    await expect.poll(ids).toEqual([10, 33, 50, 70, 90]);

    await page.getByRole('button', { name: 'not Enemy' }).click();
    await page.getByRole('button', { name: 'has Frozen' }).click();
    await page.getByRole('button', { name: 'not Frozen' }).click();
    await expectText(page.locator('.status'), '30 matches');

    for (const name of ['Enemy', 'Frozen'])
      await page.getByRole('button', { name: `Remove ${name}` }).click();
    await addTerm('ChildOf #3');
    await expect.poll(ids).toEqual([90, 91]);
  });

  test('becomes a tree, in which a filter keeps the ancestors of its matches', async () => {
    const { page, run, ids, row, field, addTerm } = await open();
    await field('Arrangement').selectOption('Tree by ChildOf');
    await row(3).locator('.twisty').click();
    await row(91).locator('.twisty').click();
    await expect.poll(async () => (await ids()).slice(0, 8)).toEqual([0, 1, 2, 3, 90, 91, 95, 4]);
    expect(await page.getByRole('treeitem', { level: 3 }).allInnerTexts()).toEqual([
      expect.stringMatching(/^#95/),
    ]);

    await run(({ entity, Route }) => entity(95).add(Route));
    await addTerm('Route');
    await expect.poll(ids).toEqual([1, 3, 91, 95]);
    await expectText(page.locator('.status'), '2 matches');
  });

  test('reaches each of a million entities, and makes no handle', async () => {
    const { page, run, ids, row, field } = await open();
    const before = await run(({ world, Position, footprint }) => {
      world.spawnMany(999_900, Position);
      return footprint();
    });
    await expectText(page.locator('.status'), '1,000,001 entities');
    const list = page.getByRole('listbox', { name: 'Entities' });
    // Firefox's limit, on a screen with three device pixels to a pixel.
    expect(await list.evaluate(({ scrollHeight }) => scrollHeight)).toBeLessThan(17_000_000 / 3);

    await list.evaluate((element) => (element.scrollTop = (element.scrollHeight - element.clientHeight) / 2));
    await expect.poll(ids).toContain(500_000);
    const [top] = await ids();
    await list.hover();
    await page.mouse.wheel(0, 66);
    await expect.poll(async () => (await ids())[0]).toBe(top + 3);
    expect((await ids()).length).toBeLessThan(20);

    await list.evaluate((element) => (element.scrollTop = element.scrollHeight));
    await row(1_000_000).click();
    const [last, frame] = [(await row(1_000_000).boundingBox())!, (await list.boundingBox())!];
    expect(Math.abs(last.y + last.height - frame.y - frame.height)).toBeLessThan(1.5);
    await page.keyboard.press('ArrowUp');
    await expectText(page.getByRole('heading', { level: 2 }), '#999999');
    await field('Arrangement').selectOption('Tree by ChildOf');
    await page.getByRole('treeitem', { name: '#999999', selected: true }).waitFor();
    expect(await run(({ footprint }) => footprint())).toEqual(before);
  });
});

describe('an entity', () => {
  test('shows its values as they change, and holds a field still while it has the focus', async () => {
    const { run, row, field } = await open();
    await row(5).click();
    await field('Position x').focus();
    await run(({ getStore, world, Position }) => {
      const { x, y } = getStore(world, Position);
      [x[5], y[5]] = [9, 0.1];
    });
    await expect.poll(() => field('Position y').inputValue()).toBe('0.1');
    expect(await field('Position x').inputValue()).toBe('5');
    await field('Position x').blur();
    await expect.poll(() => field('Position x').inputValue()).toBe('9');
  });

  test('takes an edit of each kind of value, and reports it as a change', async () => {
    const { page, run, row, field, edit } = await open();
    await run(({ world, counts, Position, Body, Profile, Route, Engine, Carries, Ammo }) => {
      for (const component of [Position, Body, Profile, Route, Engine, Carries, Ammo])
        world.onChange(component as never, () => counts.changes++);
    });
    await row(1).click();
    await page.getByRole('button', { name: 'parts' }).click();
    await page.getByRole('button', { name: 'filter' }).click();
    const edits = {
      'Position x': '-2.5',
      'Body at 1': '20',
      'Body aim': '#60',
      'Profile callSign': 'Otter',
      'Route speed': '1e3',
      'Engine parts filter wear': '0.75',
      'Carries #7 amount': '8',
      'Ammo value': '12',
    };
    for (const [name, text] of Object.entries(edits)) await edit(name, text);
    await field('Body level').fill('255');
    await field('Body isAwake').check();

    expect(
      await run(({ world, hero, entity, getStore, counts, ...components }) => [
        hero.get(components.Position)!.x,
        { ...hero.get(components.Body), aim: hero.get(components.Body)!.aim!.id() },
        hero.get(components.Profile),
        hero.get(components.Route),
        hero.get(components.Engine)!.parts,
        hero.get(components.Carries(entity(7))),
        getStore(world, components.Ammo)[1],
        counts.changes,
      ]),
    ).toEqual([
      -2.5,
      { at: [1, 20, 3], level: 255, isAwake: true, aim: 60 },
      { callSign: 'Otter', kills: 4 },
      { speed: 1000 },
      { filter: { wear: 0.75 } },
      { amount: 8 },
      12,
      10,
    ]);
  });

  test('refuses a bad value beside its field, and keeps the old one', async () => {
    const { page, run, row, field, edit } = await open();
    await row(1).click();
    for (const [name, text, message] of [
      ['Body level', '256', 'a whole number from 0 to 255'],
      ['Body at 2', '', 'holds a number'],
      ['Body aim', '5000', 'no entity #5000'],
    ]) {
      const shown = await field(name).inputValue();
      await edit(name, text);
      const messageId = await field(name)
        .and(page.locator('[aria-invalid=true]'))
        .getAttribute('aria-describedby');
      await expectText(
        page.locator('.value-row', { has: field(name) }).locator(`[id="${messageId}"]`),
        message,
      );
      await page.keyboard.press('Escape');
      expect([await field(name).inputValue(), await page.getByRole('alert').count()]).toEqual([shown, 0]);
    }
    expect(await run(({ hero, Body }) => ({ ...hero.get(Body), aim: hero.get(Body)!.aim!.id() }))).toEqual({
      at: [1, 2, 3],
      level: 5,
      isAwake: false,
      aim: 50,
    });
  });

  test('keeps a refusal for each element of a vector, and writes a corrected value on leaving its field', async () => {
    const { page, run, row, field, edit } = await open();
    await row(1).click();
    await edit('Body at 0', 'abc');
    await edit('Body at 1', '7');
    await expectText(page.getByRole('alert'), 'holds a number');
    await field('Body at 0').fill('9');
    await page.keyboard.press('Tab');
    await expect.poll(() => run(({ hero, Body }) => hero.get(Body)!.at)).toEqual([9, 7, 3]);
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test("reports a listener's error to the page, and does not show the edit as refused", async () => {
    const { page, run, row, edit } = await open();
    const thrown = run(
      ({ world, Body }) =>
        new Promise((resolve) => {
          addEventListener('error', (event) => (event.preventDefault(), resolve(String(event.error))));
          world.onChange(Body, () => {
            throw new Error('from a listener');
          });
        }),
    );
    await row(1).click();
    await edit('Body level', '55');
    expect([await thrown, await run(({ hero, Body }) => hero.get(Body)!.level)]).toEqual([
      'Error: from a listener',
      55,
    ]);
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('goes to an entity by its id', async () => {
    const { page, field } = await open();
    await field('Add a component to the query').fill('#5000');
    await expectText(page.locator('#suggestions'), 'There is no entity #5000');
    await field('Add a component to the query').fill('#50');
    await page.keyboard.press('Enter');
    await expectText(page.getByRole('heading', { level: 2 }), '#50');
    expect(await page.locator('.chip').count()).toBe(0);
  });

  test('links along references and relations, in both directions', async () => {
    const { page, run, row, field } = await open();
    const title = page.getByRole('heading', { level: 2 });
    await row(1).click();
    await field('Go to entity 50').click();
    await expectText(title, '#50 ');
    await page.getByRole('option', { name: '#50', selected: true }).waitFor();
    await page.getByRole('button', { name: 'Back to #1' }).click();
    await field('Go to entity 7').click();
    await expectText(title, '#7 ');
    await field('Sources of Carries').getByLabel('Go to entity 1').click();

    await run(({ world, entity }) => [entity(50).destroy(), world.spawn().id()].length);
    await expect.poll(() => field('Body aim').inputValue()).toBe('#50 (destroyed)');
    expect(await field('Go to entity 50').count()).toBe(0);
  });
});

describe('components', () => {
  test('have their counts and memory, under the totals', async () => {
    const { page, run, select } = await open();
    await select('Components', 'Frozen');
    await expectText(page.locator('.totals'), /^101 entities [\d.]+ kB 1 of 1 thread$/);
    await expectText(page.getByRole('option', { name: 'Frozen' }), /^Frozen tag 10 \d+ B$/);
    await expectText(page.getByRole('option', { name: 'Position' }), 'Position buffer 100 8.2 kB');
    await run(({ world, Position }) => world.spawnMany(1900, Position).length);
    await expectText(page.getByRole('option', { name: 'Position' }), 'Position buffer 2,000 16.6 kB');
  });

  test("have each field's range and histogram, and the entities that hold NaN", async () => {
    const { page, run, ids, field, select } = await open();
    await select('Components', 'Position');
    await expectText(page.locator('.facts'), 'Least 1 Mean 50.5 Greatest 100 NaN 0');
    await run(({ getStore, world, Position }) => {
      const { x } = getStore(world, Position);
      [x[17], x[99], x[100]] = [NaN, NaN, Infinity];
    });
    await expectText(page.locator('.facts'), 'Greatest 98 NaN 2 Infinite 1');

    await page.getByRole('slider').focus();
    for (let bar = 0; bar < 3; bar++) await page.keyboard.press('ArrowRight');
    expect(await page.getByRole('slider').getAttribute('aria-valuetext')).toBe(
      'From 15 to under 20: 4 values',
    );
    await page.keyboard.press('Enter');
    await expect.poll(ids).toEqual([15, 16, 18, 19]);

    await select('Components', 'Position');
    await expectText(field('Entities that hold NaN'), '#17 #99');
    await field('Entities that hold NaN').getByRole('button', { name: 'List' }).click();
    await expect.poll(ids).toEqual([17, 99]);

    await select('Components', 'Body');
    await page.getByRole('radio', { name: 'at[2]' }).check();
    await expectText(page.locator('.facts'), 'Least 3 Mean 3 Greatest 3');
  });
});

test('each kernel has its times, its matches, and the reason if it is not compiled', async () => {
  const { page, run, field, select } = await open();
  await run(({ world, move, rise, shout, frames }) =>
    frames(6, () => {
      for (const system of [move, move, rise, shout]) system.runSync(world);
    }),
  );
  await select('Kernels', 'move');
  const details = field('Selected kernel');
  await expectText(
    details,
    /^move compiled \[Position, Not\(Frozen\)\] Mean [\d.]+ ms .* Matches 90 Threads 1/,
  );
  const chart = page.getByRole('img', { name: 'The time of move in each of the last 6 frames' });
  expect((await chart.locator('path').boundingBox())!.height).toBeGreaterThan(10);
  await expectText(details, 'There is one thread because this page is not cross-origin isolated');

  await select('Kernels', 'rise');
  await expectText(details, /^rise compiled \[Body\] .* Matches 1 /);
  await select('Kernels', 'shout');
  await expectText(
    details,
    `not compiled [Profile] It runs as JavaScript: ${await run(({ shout }) => shout.reason)}`,
  );
});
