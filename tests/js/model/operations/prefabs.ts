import { hasData, type Fields, type Kind } from '../kinds.js';
import { family, isUsable, lineage } from '../prefabs.js';
import type { Addition } from '../reference.js';
import { showAdditions, type Operation, type Scene, type Step } from '../scene.js';

const MOST_PREFABS = 8;
const LARGEST_FAMILY = 7;

/** Puts arrays where any value may stand. No two entities may ever hold the same one. */
function withArrays({ random }: Scene, { kind, target, given }: Addition): Addition {
  const entries = Object.entries(given ?? {}).map(([name, value]) => {
    const isOpen = !hasData(kind) || !kind.fields[name].stored;
    return [name, isOpen && random.oneIn(2) ? [`default ${random.below(100)}`] : value];
  });
  return { kind, target, given: given && (Object.fromEntries(entries) as Fields) };
}

function someIngredients(scene: Scene): Addition[] {
  const { random, run } = scene;
  const usable = run.prefabs.filter((prefab) => isUsable(scene, prefab));
  const bases = usable.length > 0 ? scene.additions(0, 2, () => random.pick(usable)) : [];
  // A prefab is spent once a target that it names has died.
  const own = scene.additions(1, 5, () => scene.anyKind()).filter(({ target }) => !target || random.oneIn(6));
  const all = random.shuffled([...bases, ...own]);
  return all
    .filter(({ kind }, i) => all.findIndex((other) => other.kind === kind) === i)
    .map((addition) => withArrays(scene, addition));
}

function wouldBeTooLarge({ run }: Scene, prefab: Kind, parents: Kind[]): boolean {
  for (const { recipe } of parents) recipe!.children.push(prefab);
  const isTooLarge = [...run.prefabs, prefab].some((it) => family(it).length > LARGEST_FAMILY);
  for (const { recipe } of parents) recipe!.children.pop();
  return isTooLarge;
}

function definePrefab(scene: Scene): Step | undefined {
  const { api, random, run } = scene;
  if (run.prefabs.length >= MOST_PREFABS) return undefined;
  const ingredients = someIngredients(scene);
  const parents = random.shuffled(run.prefabs).slice(0, random.pick([0, 1, 1, 1, 2]));
  const prefab: Kind = {
    name: `Prefab${run.prefabs.length}`,
    real: undefined,
    fields: {},
    takesParams: true,
    isPrefab: true,
    recipe: { ingredients, children: [] },
  };
  // Room for children is made before their ids are known, so a fixed capacity may be overrun early.
  const isFixed = ({ recipe }: Kind) => recipe!.ingredients.some(({ kind }) => kind.fixedCapacity);
  if (parents.length > 0 && lineage([prefab]).some(isFixed)) return undefined;
  const isCycle = lineage(family(prefab)).some((member) => parents.includes(member));
  if (isCycle ? !random.oneIn(4) : wouldBeTooLarge(scene, prefab, parents)) return undefined;

  const copies = ingredients.map((it) => ({ ...it, given: structuredClone(it.given) }));
  // A bare id would name another entity in another world.
  const args = scene.argumentsFor(copies, (target) => scene.handleOf(target));
  for (const { real } of parents) args.splice(random.below(args.length + 1), 0, api.ChildOf(real));
  const links = parents.map(({ name }) => `, ChildOf(${name})`).join('');
  return {
    text: `${prefab.name} = definePrefab(${showAdditions(ingredients)}${links})`,
    throws: isCycle ? /cycle/ : undefined,
    act() {
      prefab.real = api.definePrefab(...args);
      for (const value of copies.flatMap(({ given }) => Object.values(given ?? {}))) {
        if (Array.isArray(value)) value.fill('spoilt after the definition');
      }
      run.prefabs.push(prefab);
      for (const { recipe } of parents) recipe!.children.push(prefab);
      if (parents.length > 0 && !run.kinds.includes(run.childOf)) run.kinds.push(run.childOf);
    },
  };
}

export const prefabs: Operation[] = [{ weight: 24, plan: definePrefab }];
