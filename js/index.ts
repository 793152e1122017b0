export {
  createActions,
  type ActionRecord,
  type Actions,
  type ActionsInitializer,
} from './core/api/actions.js';
export { defineComponent, withParams } from './core/define/define-component.js';
export {
  addComponent,
  addComponents,
  addEntity,
  entityExists,
  flushRemovedEntities,
  getRelationTarget,
  getRelationTargets,
  hasComponent,
  removeComponent,
  removeComponents,
  removeEntity,
} from './core/api/id-functions.js';
export { createEventQueue, type EventQueue, type LifecycleEvent } from './core/api/event-queue.js';
export { getStore } from './core/api/get-store.js';
export { inspect, setNames, type EntityInspection } from './core/api/inspect.js';
export { onAdd, onRemove, onTargetRemoved } from './core/api/hooks.js';
export {
  ChildOf,
  defineRelation,
  Hierarchy,
  Wildcard,
  type RelationDefinition,
} from './core/define/define-relation.js';
export type {
  Addable,
  AddHook,
  AnyComponent,
  Component,
  ComponentClass,
  ComponentPair,
  ComponentRelation,
  ParamsOf,
  Prefab,
  RemoveHook,
  StoreOf,
} from './core/types/component.js';
export { getEntity, unpackEntity } from './core/api/handle.js';
export type { Entity } from './core/types/entity.js';
export { definePrefab } from './core/define/prefab.js';
export { IsA } from './core/define/is-a.js';
export { cacheQuery, createQuery } from './core/define/create-query.js';
export { Not, Or } from './core/define/modifiers.js';
export { query } from './core/query/run.js';
export { createAdded, createChanged, createRemoved } from './core/api/trackers.js';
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
} from './core/types/query.js';
export { ordered, type OrderedTrait } from './core/api/ordered.js';
export { OrderedList } from './core/api/ordered-list.js';
export { relation } from './core/define/relation.js';
export type {
  ConcreteRelationPair,
  QueryRelationPair,
  Relation,
  RelationInputTarget,
  RelationPair,
  RelationSchema,
  RelationTarget,
  WildcardTarget,
} from './core/types/relation.js';
export { runtimeInfo, type RuntimeInfo } from './core/api/runtime-info.js';
export { stopThreads } from './core/engine/threads.js';
export { shallowEqual } from './core/util/shallow-equal.js';
export { $modifier, $queryRef, $relation, $relationPair } from './core/types/symbols.js';
export { IsExcluded, trait } from './core/define/trait.js';
export { isTypedField, isTypedSchema, types } from './core/define/typed-fields.js';
export type { Dimension, Mat4, TypedField, Vec2, Vec3, Vec4 } from './core/types/typed-field.js';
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
} from './core/types/trait.js';
export type { World, WorldOptions } from './core/types/world.js';
export { universe } from './core/api/universe.js';
export { createWorld } from './core/api/world.js';
