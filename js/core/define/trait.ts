import { $definition } from '../types/symbols.js';
import type { BufferTraitOptions, Norm, Schema, TagTrait, Trait, TypedSchema } from '../types/trait.js';
import { withName } from '../util/names.js';
import { warnOfExtraArgument } from '../util/warn.js';
import { DefinitionOf, type Definition } from './definition.js';
import { joinParams } from './params.js';
import { storageFor } from './schema.js';

const NO_FIELDS = Object.freeze({});

/** Defines a tag: a trait with no data. */
export function trait(schema?: Record<string, never>): TagTrait;
/**
 * Defines a buffer trait, whose fields are TypedArrays in the engine's memory.
 *
 * @example
 * const Position = trait({ x: types.f32(), y: types.f32() }, { capacity: 10_000 });
 */
export function trait<S extends TypedSchema>(schema: S, options: BufferTraitOptions | undefined): Trait<S>;
/**
 * Defines a trait from fields with their defaults, or from a factory that makes each entity's value.
 * If every field comes from `types`, it is a buffer trait.
 *
 * @example
 * const Health = trait({ current: 100, effects: () => [] as string[] });
 * const Path = trait(() => new Path2D());
 */
export function trait<S extends Schema>(schema: S): Trait<Norm<S>>;
export function trait(schema: Schema = NO_FIELDS, options?: BufferTraitOptions, extra?: unknown): Trait {
  warnOfExtraArgument('trait', extra, 'Put the fields in one object, and the options in a second.');
  return traitFor(new DefinitionOf('trait', undefined, storageFor(schema, options)), schema);
}

/** Makes the function that users hold for a definition with a schema. */
export function traitFor(definition: Definition, schema: unknown): Trait {
  const configure = (params?: unknown, more?: unknown): unknown[] => {
    // `values.map(Position)` adds an index, and `Position(1, 2)` is refused when it is added.
    if (typeof more === 'object') warnOfExtraArgument('a trait', more, 'Put its values in one object.');
    return definition.storage.hasFactories ? joinParams(configure, params) : [configure, params];
  };
  // A hot reload redefines the first two.
  definition.token = Object.defineProperties(configure, {
    [$definition]: { value: definition, configurable: true },
    id: { value: definition.claimIndex(), enumerable: true, configurable: true },
    schema: { value: schema, enumerable: true },
  }) as unknown as Trait;
  return definition.token;
}

/** Hides an entity from every query. The world's own entity has it. */
export const IsExcluded: TagTrait = withName('IsExcluded', trait());
