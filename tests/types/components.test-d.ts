import {
  addComponents,
  addEntity,
  ChildOf,
  createEventQueue,
  createWorld,
  defineComponent,
  definePrefab,
  defineRelation,
  getRelationTargets,
  getStore,
  Hierarchy,
  IsA,
  Not,
  onAdd,
  onRemove,
  onTargetRemoved,
  query,
  relation,
  trait,
  Wildcard,
  withParams,
} from 'parvi';
import type { Component, Prefab, World } from 'parvi';
import { expectTypeOf, test } from 'vitest';

type Vec3 = [number, number, number];
type TransformStore = { translation: Readonly<Vec3>[] };
type TransformParams = { translation: Readonly<Vec3> };
type Shaders = { vertexShader: string; fragmentShader: string };

const world = createWorld();
const transformStore = (): TransformStore => ({ translation: [] });
const Transform = defineComponent<TransformStore, TransformParams>(transformStore);
const Contains = defineRelation({
  component: () => defineComponent<{ amount: number[] }, number>(() => ({ amount: [] })),
  exclusive: false,
  autoRemoveSubject: false,
});
const Mesh = definePrefab<Shaders>('geometry', withParams(Transform, { translation: [1, 5, 2] }));
const Position = trait({ x: 0 });
class Sprite {
  readonly image: string;
  constructor(image: string) {
    this.image = image;
  }
}

test('entities are ids, made of anything but null and undefined', () => {
  const scene = addEntity(world, 'scene', 5, {}, Transform);
  const player = addEntity(
    world,
    IsA(Mesh),
    withParams(Transform, { translation: [10, 5, 2] }),
    withParams(Contains(scene), 100),
    ChildOf(scene),
  );
  addComponents(world, player, Position, [Transform, { translation: [0, 0, 0] }]);
  expectTypeOf(player).toEqualTypeOf<number>();
  expectTypeOf(
    query(world, [ChildOf(scene), IsA(Mesh), Not('scene'), Hierarchy(ChildOf), Wildcard(scene)]),
  ).toEqualTypeOf<Uint32Array>();
  // @ts-expect-error A component that is not there.
  addEntity(world, undefined);
});

test('withParams checks the params of each kind', () => {
  const Box = defineComponent<Vec3[], Vec3>(() => []);
  expectTypeOf(withParams(Box, [0.4, 0.5, 0.4])).toEqualTypeOf<[Component<Vec3[], Vec3>, Vec3]>();
  withParams(IsA(Mesh), { vertexShader: '', fragmentShader: '' });
  withParams(Position, { x: 1 });
  withParams(Sprite, ['ship']);
  withParams(Sprite, new Sprite('ship'));
  // @ts-expect-error Too short.
  withParams(Box, [1, 2]);
  // @ts-expect-error A shader is missing.
  withParams(Mesh, { vertexShader: '' });
  // @ts-expect-error An amount is a number.
  withParams(Contains(1), 'many');
  // @ts-expect-error An amount is a number.
  Contains(1, 'many');
  // @ts-expect-error A field keeps its type.
  withParams(Position, { x: '1' });
  // @ts-expect-error Not the constructor's arguments.
  withParams(Sprite, [5]);
});

test('getStore knows the store of each kind', () => {
  expectTypeOf(getStore(world, Transform)).toEqualTypeOf<TransformStore>();
  expectTypeOf(
    getStore(
      world,
      defineComponent(() => new Map<number, string>()),
    ),
  ).toEqualTypeOf<Map<number, string>>();
  expectTypeOf(getStore(world, Contains(1))).toEqualTypeOf<{ amount: number[] }>();
  expectTypeOf(getStore(world, defineRelation({ component: () => [''] })(1))).toEqualTypeOf<string[]>();
  expectTypeOf(getStore(world, defineRelation({ component: Transform })(1))).toEqualTypeOf<TransformStore>();
  expectTypeOf(getStore(world, Sprite)).toEqualTypeOf<Sprite[]>();
  expectTypeOf(getStore(world, { hp: [1] })).toEqualTypeOf<{ hp: number[] }>();
});

test('hooks are typed by their component, relation or prefab', () => {
  const stop = onAdd(Transform, (...args) =>
    expectTypeOf(args).toEqualTypeOf<[World, TransformStore, number, TransformParams]>(),
  );
  expectTypeOf(stop).toEqualTypeOf<() => void>();
  onRemove(Transform, (...args) =>
    expectTypeOf(args).toEqualTypeOf<[World, TransformStore, number, boolean]>(),
  );
  onAdd(Contains, (...args) =>
    expectTypeOf(args).toEqualTypeOf<[World, { amount: number[] }, number, number]>(),
  );
  onRemove(Contains, (...args) =>
    expectTypeOf(args).toEqualTypeOf<[World, { amount: number[] }, number, boolean]>(),
  );
  onTargetRemoved(Contains, (...args) => expectTypeOf(args).toEqualTypeOf<[World, number, number]>());
  onAdd(Mesh, (...args) => expectTypeOf(args).toEqualTypeOf<[World, number, Shaders]>());
  onRemove(Mesh, (...args) => expectTypeOf(args).toEqualTypeOf<[World, number, boolean]>());
  onAdd(Sprite, (...args) => expectTypeOf(args).toEqualTypeOf<[World, Sprite[], number, Sprite]>());
  onAdd(Position, (_, store) => expectTypeOf(store.x).toEqualTypeOf<number[]>());
  // @ts-expect-error Only a relation has targets.
  onTargetRemoved(Transform, () => {});
});

test('hooks given to defineComponent are typed, and can name the params', () => {
  const Named = defineComponent(
    transformStore,
    (_, store, eid, params: TransformParams) => (store.translation[eid] = params.translation),
    (...args) => expectTypeOf(args).toEqualTypeOf<[World, TransformStore, number, boolean]>(),
  );
  expectTypeOf(Named).toEqualTypeOf<typeof Transform>();
  // @ts-expect-error The factory must make the store.
  defineComponent<number>(transformStore);
});

test('every kind mixes in the methods of a world', () => {
  const Owes = relation({ store: { sum: 0 } });
  const entity = world.spawn(
    Position({ x: 1 }),
    withParams(Transform, { translation: [0, 0, 0] }),
    withParams(Sprite, ['a']),
    IsA(Mesh),
    withParams(Contains(1), 2),
  );
  world.spawnMany(2, IsA(Mesh), ChildOf(entity));
  world
    .query(Position, Transform, Sprite, IsA(Mesh), Owes(entity), ChildOf(IsA(Mesh)), Hierarchy(ChildOf))
    .updateEach((records) => expectTypeOf(records).toEqualTypeOf<[{ x: number }, Sprite, { sum: number }]>());
  world
    .query(Transform, IsA(Mesh), Sprite)
    .useStores((stores) => expectTypeOf(stores).toEqualTypeOf<[TransformStore, Sprite[]]>());
  // @ts-expect-error A plain value is for addEntity.
  world.spawn('scene');
});

test('IsA takes prefabs, and its targets are prefabs', () => {
  expectTypeOf(IsA(Mesh)).toEqualTypeOf<Prefab<Shaders>>();
  expectTypeOf(getRelationTargets(world, 1, IsA)).toEqualTypeOf<Prefab[]>();
  expectTypeOf(getRelationTargets(world, 1, defineRelation())).toEqualTypeOf<number[]>();
  // @ts-expect-error Not a prefab.
  IsA(Transform);
});

test('an event names one of the components of its queue', () => {
  const [event] = createEventQueue(world, [Transform, 'enemy']).drain();
  expectTypeOf(event.component).toEqualTypeOf<typeof Transform | 'enemy'>();
  expectTypeOf(event.type).toEqualTypeOf<'add' | 'remove'>();
});
