import type { Cascade } from '../engine/constants.js';
import type { EntityRef, WorldRef } from '../types/entity-ref.js';
import { $definition } from '../types/symbols.js';
import type { StoreType, Trait } from '../types/trait.js';
import type { TypedArrayConstructor } from '../types/typed-field.js';
import { nameOf } from '../util/names.js';
import { Hooks } from './hooks.js';
import type { PrefabNode } from './prefab-node.js';
import type { TargetStores } from './target-stores.js';

/** One field of a schema. */
export interface Field {
  readonly name: string;
  readonly defaultValue: unknown;
  /** Makes the default anew for each entity. */
  readonly makeDefault: (() => unknown) | undefined;
  readonly Column: TypedArrayConstructor | undefined;
  /** Elements for each entity: 1, or 2, 3, 4 or 16 for a vector or a matrix, or 2 for a reference. */
  readonly width: number;
  /** Whether it is a vector or a matrix, which a record holds as an array. */
  readonly isVector?: boolean;
  /** Whether it is a `types.ref`, whose elements are an id, or 0 for none, and that entity's generation. */
  readonly isRef?: boolean;
  /** Whether it is a `types.entity`. */
  readonly isEntity?: boolean;
}

/** How a trait stores its data. */
export interface Storage {
  readonly kind: StoreType;
  readonly fields: readonly Field[];
  readonly factory: (() => unknown) | undefined;
  readonly capacity: number;
  readonly isFixed: boolean;
  readonly hasVectors: boolean;
  /** Whether an add can run a user's factory. */
  readonly hasFactories: boolean;
}

/** For a component whose data, if it has any, is in a store that parvi does not look into. */
export const NO_STORAGE: Storage = {
  kind: 'tag',
  fields: [],
  factory: undefined,
  capacity: 1,
  isFixed: false,
  hasVectors: false,
  hasFactories: false,
};

/** What only one kind of definition has. */
interface DetailsByKind {
  trait: undefined;
  class: new (...args: unknown[]) => unknown;
  /** From `defineComponent`, or a plain value: the function that makes its store. */
  custom: () => unknown;
  relation: {
    readonly isExclusive: boolean;
    readonly cascade: Cascade;
    readonly targetStores?: TargetStores;
  };
  /** Missing for the tag that all instances have. */
  prefab: PrefabNode | undefined;
  ordered: {
    readonly relation: Definition;
    /** Makes the list of an entity that has just been given the trait. It runs no user code. */
    makeList(parent: EntityRef): unknown;
    /** Starts the listeners that a world's first list would. */
    listen(world: WorldRef): void;
  };
}

/** What a component is, apart from any world. */
export type Definition = { [Kind in keyof DetailsByKind]: DefinitionOf<Kind> }[keyof DetailsByKind];

let nextIndex = 1;

/** One class serves every kind, so that reading `index` stays monomorphic in an app that has them all. */
export class DefinitionOf<Kind extends keyof DetailsByKind> {
  /**
   * Where each world keeps its store. It is 0, where none is kept, until `claimIndex`, so the components that
   * a relation makes for each target use no indices up.
   */
  index = 0;
  readonly kind: Kind;
  readonly details: DetailsByKind[Kind];
  readonly storage: Storage;
  readonly hooks = new Hooks();
  /** The trait, class or frozen object that users hold. */
  token!: Trait;
  /** What users hold where that is not the token: a relation's function, or a plain value. */
  held: unknown = undefined;
  /** After a hot reload, the earlier definition whose stores this one shares. */
  original: Definition | undefined = undefined;
  /** Whether a `Changed` has named it, so that `updateEach` looks for changes. */
  isChangeTracked = false;
  /** For messages. Whatever has a schema has none. */
  readonly name: string | undefined;

  constructor(kind: Kind, details: DetailsByKind[Kind], storage: Storage, name?: string) {
    this.kind = kind;
    this.details = details;
    this.storage = storage;
    this.name = name;
  }

  claimIndex(): number {
    return (this.index ||= nextIndex++);
  }

  /** Names it in a message. Without a name from `setNames`, a trait's fields help to tell which is meant. */
  get label(): string {
    const name = nameOf(this.held ?? this.token) ?? this.name;
    if (name !== undefined) return name;
    const names = this.storage.fields.map((field) => field.name);
    if (names.length > 5) names.splice(4, Infinity, '…');
    const noun = this.kind === 'relation' ? 'relation' : 'trait';
    return `${noun} ${this.index}${names.length > 0 ? ` { ${names.join(', ')} }` : ''}`;
  }
}

/** What a component carries, unless it is a class. */
export type Defined = { readonly [$definition]?: Definition } | null | undefined;

/** Makes the object that users hold for a component that is not called. A hot reload redefines its one property. */
export function tokenFor(definition: Definition): unknown {
  const token = Object.defineProperty({}, $definition, {
    value: definition,
    enumerable: true,
    configurable: true,
  });
  return (definition.token = Object.preventExtensions(token) as Trait);
}

// Not a property of the class, which its subclasses would inherit.
const classes = new WeakMap<object, Definition>();

/** The definition of a constructor, made on first need. Its identity is the key, and its name only a label. */
function classDefinition(constructor: object): Definition {
  let definition = classes.get(constructor);
  if (definition === undefined) {
    const Class = constructor as new (...args: unknown[]) => unknown;
    const storage: Storage = { ...NO_STORAGE, kind: 'aos', factory: () => new Class(), hasFactories: true };
    definition = new DefinitionOf('class', Class, storage, `class ${Class.name || 'without a name'}`);
    definition.token = Class as unknown as Trait;
    classes.set(constructor, definition);
  }
  return definition;
}

/** The definition of a component or a relation, and `undefined` for any other value. */
export function definitionOf(value: unknown): Definition | undefined {
  return (value as Defined)?.[$definition] ?? classDefinitionOf(value);
}

/** The definition of a class, and `undefined` for any other value. */
export function classDefinitionOf(value: unknown): Definition | undefined {
  return typeof value === 'function' ? (classes.get(value) ?? defineIfClass(value)) : undefined;
}

/** Whether an object's own class has been used as a component. */
export function isInstanceOfComponent(value: object): boolean {
  return classes.has((Object.getPrototypeOf(value) as object | null)?.constructor as object);
}

function defineIfClass(value: object): Definition | undefined {
  // Of all functions, only a class has a prototype that cannot be replaced.
  const isClass = Object.getOwnPropertyDescriptor(value, 'prototype')?.writable === false;
  return isClass ? classDefinition(value) : undefined;
}
