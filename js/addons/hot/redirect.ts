import { prefabOf, stateOf, type Definition } from '../../core/extension.js';
import { $definition } from '../../core/types/symbols.js';
import { universe } from '../../index.js';

/** Makes a new definition stand for the original, which takes on its factories and its prefab's components. */
export function redirect(definition: Definition, original: Definition): void {
  for (const token of [definition.token, definition.held]) {
    if (token !== undefined) Object.defineProperty(token, $definition, { value: original });
  }
  if (Object.hasOwn(definition.token, 'id'))
    Object.defineProperty(definition.token, 'id', { value: original.index });

  // Whatever the module has already built on the new definition, such as a kernel, reaches the same stores and hooks.
  definition.index = original.claimIndex();
  definition.original = original;
  Object.assign(definition.hooks, original.hooks);
  original.isChangeTracked ||= definition.isChangeTracked;

  // parvi hands out the newest token, since that is the one which the reloaded code compares with.
  for (const world of universe.worlds) {
    const traits = world && stateOf(world, 'keepOnReload').traits;
    if (traits?.delete(original.token)) traits.add(definition.token);
  }
  original.token = definition.token;
  original.held = definition.held;
  takeCode(definition, original);
}

function takeCode(definition: Definition, original: Definition): void {
  const { factory, fields } = definition.storage;
  Object.assign(original.storage, { factory });
  fields.forEach(({ makeDefault }, i) => Object.assign(original.storage.fields[i], { makeDefault }));
  if (definition.kind === 'custom') Object.assign(original, { details: definition.details });
  if (definition.kind === 'prefab')
    Object.assign(prefabOf(original)!, { components: definition.details!.components });
  if (definition.kind === 'relation' && original.kind === 'relation' && original.details.targetStores)
    original.details.targetStores.makeComponent = definition.details.targetStores!.makeComponent;
}
