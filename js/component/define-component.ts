import { checkCallback } from '../base/errors.js';
import { isComponentObject } from '../term/plain-values.js';
import { Definition, NO_STORAGE, tokenFor } from '../trait/definition.js';
import { joinParams } from '../trait/params.js';
import { onAdd, onRemove, type AddHook, type RemoveHook } from './hooks.js';
import type { AnyComponent, Component, ParamsOf } from './types.js';

/**
 * Defines a component whose store is whatever `factory` makes, once for each world and on first use. parvi
 * never looks inside the store: the hooks fill and clear it.
 *
 * @example
 * const Name = defineComponent<string[], string>(
 *   () => [],
 *   (world, names, eid, name) => (names[eid] = name),
 * );
 */
export function defineComponent<Store, Params = unknown>(
  factory: () => Store,
  addHook?: AddHook<Store, Params>,
  removeHook?: RemoveHook<Store>,
): Component<Store, Params> {
  checkCallback(factory, 'defineComponent');
  const definition = new Definition(NO_STORAGE, 'a component from defineComponent');
  definition.makeStore = factory;
  const component = tokenFor(definition) as Component<Store, Params>;
  if (addHook !== undefined) onAdd(component, addHook);
  if (removeHook !== undefined) onRemove(component, removeHook);
  return component;
}

/**
 * Joins a component, a pair or a prefab with the params for its add hooks. It returns `[component, params]`,
 * which can also be written by hand; this way the params are type-checked.
 *
 * @example
 * addEntity(world, withParams(Name, 'hero'));
 */
export function withParams<C extends AnyComponent>(
  component: C,
  params: NoInfer<ParamsOf<C>>,
): [C, ParamsOf<C>] {
  return joinParams(component, params, isComponentObject(params));
}
