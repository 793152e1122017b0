import { PrefabNode, prefabOf, type Definition } from '../../core/extension.js';

type Hooks = Definition['hooks'];
type Link = readonly [parent: PrefabNode, child: PrefabNode];

/** Children spawn in the order that a page load gives them: by their module's place, and then by their own. */
const places = new WeakMap<PrefabNode, readonly [module: number, own: number]>();

function byPlace(first: PrefabNode, second: PrefabNode): number {
  const [a, b] = [first, second].map((node) => places.get(node) ?? [node.serial, 0]);
  return a[0] - b[0] || a[1] - b[1];
}

const SIDES = ['added', 'removed'] as const;

/**
 * The hooks, parents and children that one run of a module has given to a definition. The next run replaces just
 * these, so what other modules have attached stays.
 */
export class Attachments {
  #hooks: Hooks;
  readonly #ownHooks: readonly ReturnType<Hooks['added']['snapshot']>[];
  #links: readonly Link[];

  constructor(definition: Definition) {
    const node = prefabOf(definition);
    this.#hooks = definition.hooks;
    this.#ownHooks = SIDES.map((side) => definition.hooks[side].snapshot());
    this.#links =
      node === undefined
        ? []
        : [
            ...[...node.children].map((child): Link => [node, child]),
            ...[...node.parents].map((parent): Link => [parent, node]),
          ];
  }

  /** The lowest serial among the children that it links. */
  get firstSerial(): number {
    return this.#links.reduce((lowest, [, child]) => Math.min(lowest, child.serial), Infinity);
  }

  hasChild(node: PrefabNode): boolean {
    return this.#links.some(([, child]) => child === node);
  }

  unhook(): void {
    SIDES.forEach((side, i) => this.#ownHooks[i].forEach((hook) => this.#hooks[side].delete(hook)));
  }

  unlink(): void {
    for (const [parent, child] of this.#links) {
      parent.children.delete(child);
      child.parents.delete(parent);
    }
    PrefabNode.version++;
  }

  /** Attaches them to `original`, with each prefab in `originals` replaced by the one that it now stands for. */
  moveTo(original: Definition, originals: ReadonlyMap<Definition, Definition>, modulePlace: number): void {
    const { hooks } = original;
    SIDES.forEach((side, i) =>
      [...this.#ownHooks[i]].reverse().forEach((hook) => hooks[side].addFirst(hook)),
    );
    for (const watcher of hooks.watchers) watcher();
    this.#hooks = hooks;

    const kept = (node: PrefabNode): PrefabNode => prefabOf(originals.get(node.definition)) ?? node;
    this.unlink();
    for (const [, child] of this.#links) places.set(kept(child), [modulePlace, child.serial]);
    this.#links = this.#links.map(([parent, child]) => [kept(parent), kept(child)]);
    for (const [parent, child] of this.#links) parent.adopt(child);
    for (const parent of new Set(this.#links.map(([node]) => node))) {
      const children = [...parent.children].sort(byPlace);
      parent.children.clear();
      for (const child of children) parent.adopt(child);
    }
  }
}
