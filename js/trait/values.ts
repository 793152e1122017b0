import { isHandle } from '../entity/is-handle.js';
import { describe, failure } from '../errors.js';
import type { Definition, Field } from './definition.js';

/** Values by field name. */
export type Fields = Record<string, unknown>;

/** Whether `values` names a field. Every object inherits names such as `constructor`, which do not count. */
export function names(values: Fields, name: string): boolean {
  return name in Object.prototype ? Object.hasOwn(values, name) : name in values;
}

/** Throws unless a typed field can hold the value. An entity counts as its id. */
export function checkElement(definition: Definition, field: Field, value: unknown): void {
  const wanted = typeof field.defaultValue;
  if (typeof value === wanted || (wanted === 'number' && isHandle(value))) return;
  throw failure(
    `field ${describe(field.name)} of ${definition.label} was given ${describe(value)}, which a ` +
      `${field.Column?.name} cannot hold. Pass a ${wanted}.`,
    TypeError,
  );
}

/** The error for a value that should have been an object of fields. */
export function notFields(definition: Definition, values: unknown): Error {
  return failure(
    `${definition.label} was given ${describe(values)} as its value. Pass an object with some of its fields.`,
    TypeError,
  );
}

/** Runs the factories for whatever `params` leaves out, and returns what the new entity starts with. */
export function withMadeDefaults(definition: Definition, params: unknown): unknown {
  const { factory, fields } = definition.storage;
  if (factory !== undefined) {
    // A pair's params are some of its fields, also where a factory makes the rest.
    return definition.isRelation && params !== undefined
      ? Object.assign(factory() as object, params)
      : (params ?? factory());
  }
  const given = params as Fields | undefined;
  const values = Object.create(null) as Fields;
  for (const { name, makeDefault } of fields) {
    if (given !== undefined && names(given, name)) values[name] = given[name];
    else if (makeDefault !== undefined) values[name] = makeDefault();
  }
  return values;
}
