import { Cascade } from '../engine/constants.js';
import type { Handle } from '../entity/handle.js';
import { $definition } from '../symbols.js';
import type { AccessorFactory } from './accessors.js';
import type { TypedArrayConstructor } from './typed-fields.js';
import type { StoreType, Trait } from './types.js';

/** One field of a schema. */
export interface Field {
  readonly name: string;
  readonly defaultValue: unknown;
  /** Makes the default anew for each entity. */
  readonly makeDefault: (() => unknown) | undefined;
  readonly Column: TypedArrayConstructor | undefined;
}

/** How a trait stores its data. */
export interface Storage {
  readonly kind: StoreType;
  readonly fields: readonly Field[];
  readonly factory: (() => unknown) | undefined;
  readonly capacity: number;
  readonly isFixed: boolean;
}

let nextIndex = 0;

/** What a component is, apart from any world. Traits and relations each have one. */
export class Definition {
  readonly index = nextIndex++;
  readonly storage: Storage;
  /** Whether adding it can run a user's factory. */
  readonly hasFactories: boolean;
  /** The trait that stands for it in `world.traits` and in modifiers. */
  trait!: Trait;
  isRelation = false;
  isExclusive = false;
  cascade: Cascade = Cascade.none;
  /** Whether a `Changed` has named it, so that `updateEach` looks for changes. */
  isChangeTracked = false;
  /** Makes the value of an entity that has just been given the component. It runs no user code. */
  makeFor: ((entity: Handle) => unknown) | undefined = undefined;
  accessors: AccessorFactory | undefined = undefined;

  constructor(storage: Storage) {
    this.storage = storage;
    this.hasFactories = storage.factory !== undefined || storage.fields.some((field) => field.makeDefault);
  }

  /** Names it in a message. Traits have no names, so the fields help to tell which is meant. */
  get label(): string {
    const names = this.storage.fields.map((field) => field.name);
    if (names.length > 5) names.splice(4, Infinity, '…');
    const noun = this.isRelation ? 'relation' : 'trait';
    return `${noun} ${this.index}${names.length > 0 ? ` { ${names.join(', ')} }` : ''}`;
  }
}

/** The definition of a trait or a relation, and `undefined` for any other value. */
export function definitionOf(value: unknown): Definition | undefined {
  return (value as { [$definition]?: Definition } | null | undefined)?.[$definition];
}
