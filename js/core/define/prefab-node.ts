import { DefinitionOf, NO_STORAGE, type Definition } from './definition.js';

/** One argument of `definePrefab`: a component or a pair, with a private copy of its params. */
export interface PrefabComponent {
  readonly term: unknown;
  readonly params: unknown;
}

let nextSerial = 1;

/** What a prefab is made of, apart from any world, with its bases and its children. */
export class PrefabNode {
  /** Moves whenever a prefab gains a child, which outdates each world's cache. */
  static version = 0;
  /** Higher than that of each of its bases. */
  readonly serial = nextSerial++;
  /** The tag that instances have. */
  readonly definition: Definition = new DefinitionOf('prefab', this, NO_STORAGE, 'a prefab');
  readonly #bases: readonly PrefabNode[];
  readonly components: readonly PrefabComponent[];
  readonly children = new Set<PrefabNode>();
  readonly parents = new Set<PrefabNode>();

  constructor(bases: readonly PrefabNode[], components: readonly PrefabComponent[]) {
    this.#bases = bases;
    this.components = components;
  }

  /** A base that a hot reload has made stand for an earlier prefab is given as that one. */
  get bases(): readonly PrefabNode[] {
    const bases = this.#bases;
    if (!bases.some((base) => base.definition.original)) return bases;
    return bases.map((base) => prefabOf(base.definition.original) ?? base);
  }

  adopt(child: PrefabNode): void {
    this.children.add(child);
    child.parents.add(this);
    PrefabNode.version++;
  }

  /** Whether making an instance of this would make one of `other`, as itself, a base or a descendant. */
  reaches(other: PrefabNode): boolean {
    const reached = new Set<PrefabNode>([this]);
    for (const { bases, children } of reached) {
      for (const next of [...bases, ...children]) reached.add(next);
    }
    return reached.has(other);
  }
}

/** Prefabs and all that they inherit from, each once and after its own bases. Later defaults win. */
export function lineageOf(prefabs: readonly PrefabNode[]): PrefabNode[] {
  const lineage = new Set<PrefabNode>();
  const stack = [...prefabs].reverse();
  for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
    const base = top.bases.find((candidate) => !lineage.has(candidate));
    if (base === undefined) lineage.add(stack.pop()!);
    else stack.push(base);
  }
  return [...lineage];
}

/** The node of a prefab's tag, and `undefined` for any other definition. */
export function prefabOf(definition: Definition | undefined): PrefabNode | undefined {
  return definition?.kind === 'prefab' ? definition.details : undefined;
}
