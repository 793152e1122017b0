import { definitionOf } from '../define/definition.js';
import type { HookSide } from '../define/hooks.js';
import { asRelation, named } from '../define/pair.js';
import { toComponent } from '../define/plain-values.js';
import { worldOf } from '../state/world-state.js';
import type {
  AddHook,
  AnyComponent,
  ComponentClass,
  ComponentRelation,
  ParamsOf,
  Prefab,
  RemoveHook,
  StoreOf,
} from '../types/component.js';
import type { Relation } from '../types/relation.js';
import type { World } from '../types/world.js';
import { checkCallback, failure } from '../util/errors.js';

type HookParams<C> = C extends ComponentClass<infer Instance> ? Instance : ParamsOf<C>;

function subscribe(component: unknown, hook: unknown, side: HookSide, caller: string): () => void {
  const definition = definitionOf(toComponent(component, caller));
  if (definition === undefined) {
    throw failure(
      `${caller} was given ${named(component)}a pair or a modifier. These hooks serve every world, ` +
        `so pass the relation itself, or use world.${caller} for one target.`,
      TypeError,
    );
  }
  return definition.hooks.addPublic(side, hook, definition.kind !== 'prefab');
}

/** Calls back when an entity has become an instance of a prefab, with its components and children in place. */
export function onAdd<Params>(
  prefab: Prefab<Params>,
  hook: (world: World, eid: number, params: Params) => void,
): () => void;
/** Calls back when an entity has gained a pair of the relation, with the store of that pair's target. */
export function onAdd<Store, Params>(
  relation: ComponentRelation<Store, Params>,
  hook: AddHook<Store, Params>,
): () => void;
/**
 * Calls back in any world when an entity has gained the component, ahead of that world's own listeners.
 * Returns a function that unsubscribes.
 *
 * @example
 * onAdd(Name, (world, names, eid, name) => (names[eid] = name));
 */
export function onAdd<C extends AnyComponent>(
  component: C,
  hook: AddHook<StoreOf<C>, HookParams<C>>,
): () => void;
export function onAdd(component: unknown, hook: unknown): () => void {
  return subscribe(component, hook, 'added', 'onAdd');
}

/** Calls back when an entity is about to stop being an instance of a prefab. */
export function onRemove(
  prefab: Prefab,
  hook: (world: World, eid: number, reset: boolean) => void,
): () => void;
/** Calls back when an entity is about to lose a pair of the relation, with the store of that pair's target. */
export function onRemove<Store, Params>(
  relation: ComponentRelation<Store, Params>,
  hook: RemoveHook<Store>,
): () => void;
/**
 * Calls back in any world when an entity is about to lose the component, after that world's own listeners.
 * Returns a function that unsubscribes.
 */
export function onRemove<C extends AnyComponent>(component: C, hook: RemoveHook<StoreOf<C>>): () => void;
export function onRemove(component: unknown, hook: unknown): () => void {
  return subscribe(component, hook, 'removed', 'onRemove');
}

/**
 * Calls back in any world, once for each pair, when the pair's target is being removed. `eid` is the entity
 * that holds the pair. Both are still alive. Returns a function that unsubscribes.
 */
export function onTargetRemoved(
  relation: Relation,
  hook: (world: World, eid: number, target: number) => void,
): () => void {
  const definition = asRelation(relation, 'onTargetRemoved');
  checkCallback(hook, 'onTargetRemoved');
  return definition.hooks.add('removed', (entity, target) => {
    const world = worldOf(entity);
    if (world.engine?.isLeaving(target!.entityId)) hook(world.facade, entity.entityId, target!.entityId);
  });
}
