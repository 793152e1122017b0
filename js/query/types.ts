import type { Entity } from '../entity/types.js';
import type { Relation, RelationPair } from '../relation/types.js';
import type { $modifier, $queryRef } from '../symbols.js';
import type { ExtractStore, IsTag, Trait, TraitRecord } from '../trait/types.js';

/** A term that wraps others, such as `Not(A)` or `Added(A)`. */
export interface Modifier<Traits extends Trait[] = Trait[], Type extends string = string> {
  [$modifier]: true;
  type: Type;
  id: number;
  traits: Traits;
  traitIds: number[];
}

/** A function that makes a modifier. */
export type QueryModifier = (...traits: Trait[]) => Modifier;

/** One term of a query. A bare relation stands for its wildcard pair. */
export type QueryParameter = Trait | Relation | RelationPair | Modifier;

/** What `Or` takes. */
export type OrParameter = QueryParameter;

type TraitOf<Term> = Term extends Trait ? Term : Term extends Relation<infer Own> ? Own : never;

/** The traits among some terms, with each relation standing for the trait of its store. */
export type ExtractTraits<Terms extends unknown[]> = Terms extends [infer First, ...infer Rest]
  ? [...([TraitOf<First>] extends [never] ? [] : [TraitOf<First>]), ...ExtractTraits<Rest>]
  : Terms extends []
    ? []
    : TraitOf<Terms[number]>[];

/** What `Or` returns. */
export type OrModifier<Terms extends OrParameter[] = OrParameter[]> = Modifier<ExtractTraits<Terms>, 'or'> & {
  modifiers: Modifier[];
};

/** What `createAdded`, `createRemoved` and `createChanged` return. */
export type TrackingModifier<Name extends string> = <Terms extends (Trait | Relation)[]>(
  ...terms: Terms
) => Modifier<ExtractTraits<Terms>, `${Name}-${number}`>;

/** Whether a term is a `Not`. */
export type IsNotModifier<Term> = Term extends Modifier<Trait[], 'not'> ? true : false;

type WithData<T extends Trait> = IsTag<T> extends true ? [] : [T];

type DataTraitsOf<Term> = Term extends Trait
  ? WithData<Term>
  : Term extends Modifier<infer Traits>
    ? IsNotModifier<Term> extends true
      ? []
      : DataTraits<Traits>
    : Term extends RelationPair<infer Own>
      ? WithData<Own>
      : Term extends Relation<infer Own>
        ? WithData<Own>
        : [];

/** The traits whose data a query hands out, in order. */
type DataTraits<Terms extends readonly unknown[]> = Terms extends readonly [infer First, ...infer Rest]
  ? [...DataTraitsOf<First>, ...DataTraits<Rest>]
  : [];

type Records<Traits> = { [K in keyof Traits]: Traits[K] extends Trait ? TraitRecord<Traits[K]> : never };
type Stores<Traits> = { [K in keyof Traits]: Traits[K] extends Trait ? ExtractStore<Traits[K]> : never };

/** The records that `updateEach` and `readEach` hand out. Tags and `Not` have none. */
export type InstancesFromParameters<Terms extends QueryParameter[]> = Records<DataTraits<Terms>>;

/** The stores that `useStores` hands out. */
export type StoresFromParameters<Terms extends QueryParameter[]> = Stores<DataTraits<Terms>>;

/** Identifies the terms of a query. */
export type QueryHash = string;

/** Terms bundled by `createQuery`. It works in any world. */
export interface Query<Terms extends QueryParameter[] = QueryParameter[]> {
  readonly [$queryRef]: true;
  readonly id: number;
  readonly hash: QueryHash;
  readonly parameters: Terms;
}

/** A query as one world holds it. */
export interface QueryInstance<Terms extends QueryParameter[] = QueryParameter[]> {
  parameters: Terms;
  hash: QueryHash;
}

/** The kinds of event that can be tracked. */
export type EventType = 'add' | 'remove' | 'change';

/** Hears of an entity that enters or leaves a query. */
export type QuerySubscriber = (entity: Entity) => void;

/** Ends a subscription. */
export type QueryUnsubscriber = () => void;

/** The options of `updateEach`. */
export interface QueryResultOptions {
  /** `'auto'`, the default, reports changes to the traits that an `onChange` or a `Changed` follows. */
  changeDetection?: 'always' | 'auto' | 'never';
}

/** The entities that matched, in ascending order of id. Later changes to the world leave it as it is. */
export type QueryResult<Terms extends QueryParameter[] = QueryParameter[]> = readonly Entity[] & {
  /** Calls back with each entity's records. Changes to them are not written back. */
  readEach: (
    callback: (state: InstancesFromParameters<Terms>, entity: Entity, index: number) => void,
  ) => QueryResult<Terms>;
  /** Calls back with each entity's records, and writes back the fields that the callback changed. */
  updateEach: (
    callback: (state: InstancesFromParameters<Terms>, entity: Entity, index: number) => void,
    options?: QueryResultOptions,
  ) => QueryResult<Terms>;
  /** Calls back once with the stores. Writes to them are not reported as changes. */
  useStores: (
    callback: (stores: StoresFromParameters<Terms>, entities: readonly Entity[]) => void,
  ) => QueryResult<Terms>;
  /** Chooses the traits that the callbacks get from now on. */
  select<Selected extends QueryParameter[]>(...terms: Selected): QueryResult<Selected>;
  /** Sorts in place, by id unless a comparison is given. */
  sort(compare?: (a: Entity, b: Entity) => number): QueryResult<Terms>;
};
