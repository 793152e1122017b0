import { createWorld, setNames, trait, types } from 'parvi';
import { mountInspector } from 'parvi/inspector';
import { check } from '../check.js';

async function until<Found>(find: () => Found | null | undefined): Promise<Found> {
  for (let frame = 0; frame < 600; frame++) {
    const found = find();
    if (found) return found;
    await new Promise(requestAnimationFrame);
  }
  throw new Error(`the inspector never showed ${String(find)}`);
}

function isOnScreen(root: ShadowRoot, element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(root.elementFromPoint(x + width / 2, y + height / 2));
}

/** Goes to the last of more rows than the browser has pixels for, and edits that entity. */
async function editLastEntity(text: string): Promise<void> {
  const root = document.querySelector('parvi-inspector')!.shadowRoot!;
  await until(() => root.querySelector('#row-1'));
  const list = root.querySelector('[aria-label=Entities]')!;
  list.scrollTop = list.scrollHeight;
  const row = await until(() => root.querySelector<HTMLElement>('#row-1000000'));
  check('the last row can be seen', isOnScreen(root, row), true);
  row.click();
  const input = await until(() => root.querySelector<HTMLInputElement>('[aria-label="Score points"]'));
  check('the shown value', [input.value, isOnScreen(root, input)], ['7', true]);
  input.value = text;
  input.dispatchEvent(new Event('input'));
  await new Promise(requestAnimationFrame);
  input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
}

export default async function () {
  const Score = trait({ points: types.i32(7) });
  setNames({ Score });
  const world = createWorld();
  world.spawnMany(999_999, Score);
  const last = world.spawn(Score);
  if (typeof document === 'object') {
    const remove = mountInspector(world);
    await editLastEntity('42').finally(remove);
  } else {
    let message = '';
    try {
      mountInspector(world);
    } catch (error) {
      message = String(error);
    }
    check('the error without a page', message.includes('needs a page'), true);
    last.set(Score, { points: 42 });
  }
  const score = last.get(Score);
  check('the edited value', score, { points: 42 });
  world.destroy();
  return { score };
}
