import { prefabOf, type Defined, type Definition } from '../../core/extension.js';
import { $definition } from '../../core/types/symbols.js';
import { invalid } from '../../core/util/checks.js';
import { failure } from '../../core/util/errors.js';
import { warnOnce } from '../../core/util/warn.js';
import { setNames } from '../../index.js';
import { Attachments } from './attachments.js';
import { isUsed, obstacleIn, replacedComponentIn } from './obstacles.js';
import { redirect } from './redirect.js';

/** What a module listed when it last ran. */
interface Run {
  /** Vite makes a new context for each run of a module. */
  readonly context: object;
  /** The definitions that this module was the first to list. */
  readonly kept: ReadonlyMap<string, Definition>;
  /** Its other objects and functions. Any of them may be used as a component, and none can be kept. */
  readonly others: ReadonlyMap<string, WeakRef<object>>;
  /** The serial of the first child prefab that it ever defined, which orders its children among other modules'. */
  readonly place: number;
}

/** By the `data` of a module's context, which outlives its runs. That keeps one module's names from another's. */
const runs = new WeakMap<object, Run>();
/** Has each definition that some module keeps. A module that only passes one on leaves it alone. */
const attachmentsOf = new WeakMap<Definition, Attachments>();

/**
 * Keeps a module's traits, relations and prefabs, with all their entities and data, when Vite runs it again after an
 * edit. Call it once, after the definitions. It also names them, as `setNames` does. If a schema has changed, it
 * throws and leaves the earlier definitions as they were.
 *
 * @param definitions The definitions by name, or the module's namespace.
 * @param hot `import.meta.hot`. It is `undefined` in a production build, where only the names are set.
 *
 * @example
 * keepOnReload({ Position, Likes, Tree }, import.meta.hot);
 */
export function keepOnReload(definitions: object, hot: { readonly data: unknown } | undefined): void {
  const isRecord =
    typeof definitions === 'object' &&
    definitions !== null &&
    !(Symbol.iterator in definitions || $definition in definitions);
  if (!isRecord || arguments.length < 2 || (hot !== undefined && Object(hot?.data) !== hot?.data)) {
    const advice = 'Write keepOnReload({ Position }, import.meta.hot).';
    throw isRecord
      ? invalid('the second argument of keepOnReload', 'import.meta.hot', hot, advice)
      : invalid('the first argument of keepOnReload', 'an object', definitions, advice);
  }
  setNames(definitions);
  if (hot === undefined) return;
  const last: Run = runs.get(hot.data as object) ?? {
    context: {},
    kept: new Map(),
    others: new Map(),
    place: Infinity,
  };
  if (last.context === hot)
    throw failure('keepOnReload was called twice in one module. List all its definitions in one call.');
  runs.set(hot.data as object, takeOver(new Map(Object.entries(definitions)), hot, last));
}

function takeOver(given: ReadonlyMap<string, unknown>, context: object, last: Run): Run {
  const fresh = new Map<string, Definition>();
  const others = new Map<string, WeakRef<object>>();
  for (const [name, value] of given) {
    const definition = definitionIn(value);
    if (definition === undefined && Object(value) === value) others.set(name, new WeakRef(value as object));
    if (definition !== undefined && !attachmentsOf.has(definition)) fresh.set(name, definition);
  }
  const attachments = new Map([...fresh.values()].map((each) => [each, new Attachments(each)]));
  const originals = new Map<Definition, Definition>();
  for (const [name, definition] of fresh)
    originals.set(definition, last.kept.get(name) ?? originals.get(definition) ?? definition);

  const obstacle = obstacleIn(fresh, last.kept, originals) ?? replacedComponentIn(given, last.others);
  if (obstacle !== undefined) {
    // A new child has already joined its parent, which may be a prefab that lives on.
    for (const each of attachments.values()) each.unlink();
    throw failure(obstacle);
  }

  for (const [name, original] of last.kept) {
    if (definitionIn(given.get(name)) === original) continue;
    if (fresh.has(name)) attachmentsOf.get(original)!.unhook();
    else if (isUsed(original))
      warnOnce(
        `${name} is gone from keepOnReload, but worlds still hold it. If it was renamed, reload the page.`,
      );
    attachmentsOf.get(original)!.unlink();
  }
  const place = Math.min(last.place, ...[...attachments.values()].map((each) => each.firstSerial));
  for (const [definition, original] of originals) {
    const own = attachments.get(definition)!;
    if (definition !== original) redirect(definition, original);
    own.moveTo(original, originals, place);
    attachmentsOf.set(original, own);
  }
  // A name that is gone stays here, so that undoing the edit finds its data again.
  const kept = new Map(last.kept);
  for (const [name, definition] of fresh) kept.set(name, originals.get(definition)!);
  if (last.kept.size > 0) warnOfUnlistedChildren(originals.values());
  return { context, kept, others, place };
}

/** Not `definitionOf`, which would make a component of every class that it is shown. */
function definitionIn(value: unknown): Definition | undefined {
  return (value as Defined)?.[$definition];
}

/** A child that no module lists cannot be told from its copy of the next run. */
function warnOfUnlistedChildren(definitions: Iterable<Definition>): void {
  for (const definition of definitions) {
    const parent = prefabOf(definition);
    for (const child of parent?.children ?? []) {
      if (attachmentsOf.has(child.definition) || attachmentsOf.get(definition)!.hasChild(child)) continue;
      warnOnce(
        `${definition.label} has a child prefab that no keepOnReload lists, so it gains a copy of that child whenever ` +
          "the child's module runs again. List the child there.",
      );
    }
  }
}
