import type { Definition } from '../trait/definition.js';

/** One argument of `definePrefab`: a component or a pair, with a private copy of its params. */
export interface Ingredient {
  readonly term: unknown;
  readonly params: unknown;
}

let nextSerial = 1;

/** What a prefab is made of, apart from any world. */
export class Blueprint {
  /** Moves whenever a prefab gains a child, which outdates every plan. */
  static version = 0;
  /** Higher than that of each of its bases. */
  readonly serial = nextSerial++;
  /** The tag that instances have. */
  readonly definition: Definition;
  readonly bases: readonly Blueprint[];
  readonly ingredients: readonly Ingredient[];
  readonly children: Blueprint[] = [];

  constructor(definition: Definition, bases: readonly Blueprint[], ingredients: readonly Ingredient[]) {
    this.definition = definition;
    this.bases = bases;
    this.ingredients = ingredients;
  }

  adopt(child: Blueprint): void {
    this.children.push(child);
    Blueprint.version++;
  }

  /** Whether making an instance of this would make one of `other`, as itself, a base or a descendant. */
  reaches(other: Blueprint): boolean {
    const reached = new Set<Blueprint>([this]);
    for (const { bases, children } of reached) {
      for (const next of [...bases, ...children]) reached.add(next);
    }
    return reached.has(other);
  }
}

/** Prefabs and all that they inherit from, each once and after its own bases. Later defaults win. */
export function lineageOf(prefabs: readonly Blueprint[]): Blueprint[] {
  const lineage = new Set<Blueprint>();
  const stack = [...prefabs].reverse();
  for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
    const base = top.bases.find((candidate) => !lineage.has(candidate));
    if (base === undefined) lineage.add(stack.pop()!);
    else stack.push(base);
  }
  return [...lineage];
}
