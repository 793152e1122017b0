import { cleanupsOf, type EntityRef } from '../types/entity-ref.js';
import { $alive } from '../types/symbols.js';
import { DeferredError } from '../util/deferred-error.js';
import { describe, failure } from '../util/errors.js';
import { definitionOf, type Definition } from './definition.js';
import type { Hooks, HookSide } from './hooks.js';

/** What a relation from `defineRelation` keeps for one target. */
interface TargetStore {
  readonly data: unknown;
  /** Those of the component that the store came from. */
  readonly hooks: Hooks | undefined;
}

/** The stores that one relation keeps for its targets, in every world. Each goes when its target dies. */
export class TargetStores {
  readonly #stores = new WeakMap<EntityRef, TargetStore>();
  /** A hot reload replaces it. */
  makeComponent: () => unknown;
  /** Gives the relation the two hooks that pass its events on to the hooks of each target's component. */
  #forwardHooks: (() => void) | undefined = undefined;

  /** `component` is the option of that name. */
  constructor(component: unknown) {
    const isFactory = typeof component === 'function' && definitionOf(component) === undefined;
    if (!isFactory && definitionOf(component)?.kind !== 'custom') throw unfitComponent(component);
    this.makeComponent = isFactory ? (component as () => unknown) : () => component;
  }

  dataOf(target: EntityRef): unknown {
    return this.#stores.get(target)?.data;
  }

  /** Returns a target's data, first running the user's factory if that is still to do. */
  makeData(relation: Definition, target: EntityRef): unknown {
    if (this.#stores.has(target)) return this.dataOf(target);
    const store = this.#make(relation);
    // The factory may have added the pair, or destroyed the target.
    if (this.#stores.has(target)) return this.dataOf(target);
    if (target[$alive]) {
      this.#stores.set(target, store);
      cleanupsOf(target).add(this.#stores.delete.bind(this.#stores, target));
    }
    return store.data;
  }

  #make(relation: Definition): TargetStore {
    const made = this.makeComponent.call(undefined);
    const inner = definitionOf(made);
    if (inner === undefined) return { data: made, hooks: undefined };
    if (inner.kind !== 'custom') throw unfitComponent(made);
    // A relation with hooks is slower, so it gets them only once some target's component has one.
    this.#forwardHooks ??= this.#forwarderFor(relation);
    if (inner.hooks.size > 0) this.#forwardHooks();
    else inner.hooks.watchers.add(this.#forwardHooks);
    return { data: inner.details.call(undefined), hooks: inner.hooks };
  }

  #forwarderFor(relation: Definition): () => void {
    const sides: HookSide[] = ['added', 'removed'];
    return () => {
      for (const side of sides.splice(0)) {
        relation.hooks.add(side, (entity, target, detail, data) => {
          const errors = new DeferredError();
          for (const hook of this.#stores.get(target!)?.hooks?.[side].snapshot() ?? [])
            errors.run(() => hook(entity, target, detail, data));
          errors.finish();
        });
      }
    };
  }
}

function unfitComponent(given: unknown): Error {
  return failure(
    `option "component" of defineRelation gave ${definitionOf(given)?.label ?? describe(given)}. Pass a function ` +
      'that returns defineComponent(...) or a store. For the fields of a trait, use relation({ store }).',
    TypeError,
  );
}
