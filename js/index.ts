export { createActions, type ActionRecord, type Actions, type ActionsInitializer } from './actions.js';
export { defineComponent, withParams } from './component/define-component.js';
export {
  addComponent,
  addComponents,
  addEntity,
  entityExists,
  flushRemovedEntities,
  getRelationTargets,
  hasComponent,
  removeComponent,
  removeComponents,
  removeEntity,
} from './component/entities.js';
export { createEventQueue, type EventQueue, type LifecycleEvent } from './component/event-queue.js';
export { getStore } from './component/get-store.js';
export {
  onAdd,
  onRemove,
  onTargetRemoved,
  type AddHook,
  type RemoveHook,
  type StoreOf,
} from './component/hooks.js';
export {
  ChildOf,
  defineRelation,
  Hierarchy,
  Wildcard,
  type RelationDefinition,
} from './component/relations.js';
export type {
  Addable,
  AnyComponent,
  Component,
  ComponentClass,
  ComponentPair,
  ComponentRelation,
  ParamsOf,
  Prefab,
} from './component/types.js';
export { unpackEntity } from './entity/handle.js';
export type { Entity } from './entity/types.js';
export { definePrefab } from './prefab/define-prefab.js';
export { IsA } from './prefab/is-a.js';
export { cacheQuery, createQuery } from './query/create-query.js';
export { Not, Or } from './query/modifiers.js';
export { query } from './query/run.js';
export { createAdded, createChanged, createRemoved } from './query/tracking.js';
export type {
  EventType,
  InstancesFromParameters,
  IsNotModifier,
  Modifier,
  OrModifier,
  Query,
  QueryHash,
  QueryInstance,
  QueryModifier,
  QueryParameter,
  QueryResult,
  QueryResultOptions,
  QuerySubscriber,
  QueryUnsubscriber,
  StoresFromParameters,
  TrackingModifier,
} from './query/types.js';
export { ordered, type OrderedTrait } from './relation/ordered.js';
export { OrderedList } from './relation/ordered-list.js';
export { relation } from './relation/relation.js';
export type {
  ConcreteRelationPair,
  QueryRelationPair,
  Relation,
  RelationInputTarget,
  RelationPair,
  RelationSchema,
  RelationTarget,
  WildcardTarget,
} from './relation/types.js';
export { runtimeInfo, type RuntimeInfo } from './runtime-info.js';
export { shallowEqual } from './shallow-equal.js';
export { $modifier, $queryRef, $relation, $relationPair } from './symbols.js';
export { IsExcluded, trait } from './trait/trait.js';
export {
  isTypedField,
  isTypedSchema,
  types,
  type Dimension,
  type Mat4,
  type TypedField,
  type Vec2,
  type Vec3,
  type Vec4,
} from './trait/typed-fields.js';
export type {
  AoSFactory,
  BufferTraitOptions,
  ConfigurableTrait,
  ConsistentSchema,
  ExtractIsTag,
  ExtractSchema,
  ExtractStore,
  IsTag,
  Norm,
  Schema,
  SetTraitCallback,
  Store,
  StoreType,
  TagTrait,
  Trait,
  TraitInstance,
  TraitInstance as TraitData,
  TraitRecord,
  TraitTuple,
  TraitType,
  TraitValue,
} from './trait/types.js';
export { getEntity } from './world/read.js';
export type { World, WorldOptions } from './world/types.js';
export { universe } from './world/universe.js';
export { createWorld } from './world/world.js';
