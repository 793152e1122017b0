import {
  addEntity,
  createChanged,
  createWorld,
  defineComponent,
  definePrefab,
  defineRelation,
  getStore,
  relation,
  trait,
  universe,
} from 'parvi';
import { afterEach, expect, test } from 'vitest';

// Cases that the random runs seldom reach, or cannot judge.

afterEach(() => universe.reset());

test('two listeners to a changed query each hear both changes when the first makes one', () => {
  const [world, A, Changed] = [createWorld(), trait({ x: 0 }), createChanged()];
  const entity = world.spawn(A);
  const heard = { first: 0, second: 0 };
  world.onQueryAdd([Changed(A)], () => {
    if (++heard.first === 1) entity.set(A, { x: 2 });
  });
  world.onQueryAdd([Changed(A)], () => heard.second++);

  entity.set(A, { x: 1 });
  expect(heard).toEqual({ first: 2, second: 2 });
});

test.each(['a component', 'a target'])('the store of %s keeps what its own factory adds', (owner) => {
  const world = createWorld();
  const target = addEntity(world);
  let calls = 0;
  const makeStore = () => {
    if (++calls === 1) addEntity(world, [term, 'inner']);
    return [] as string[];
  };
  const Name = defineComponent<string[], string>(makeStore, (_, names, _eid, name) => names.push(name));
  const term = owner === 'a component' ? Name : defineRelation({ component: Name })(target);

  addEntity(world, [term, 'outer']);
  expect(getStore(world, term)).toEqual(['inner', 'outer']);
});

test('the first of two equal exclusive pairs wins beside a prefab too', () => {
  const [world, Aims] = [createWorld(), relation({ exclusive: true, store: { x: 0 } })];
  const target = world.spawn();
  const entity = world.spawn(Aims(target, { x: 1 }), Aims(target, { x: 2 }), definePrefab());
  expect(entity.get(Aims(target))).toEqual({ x: 1 });
});

test('a target that one call replaces and names again stays, while another relation has a listener', () => {
  const [world, Aims, Heard] = [createWorld(), relation({ exclusive: true }), relation({ exclusive: true })];
  world.onAdd(Heard, () => {});
  const [old, other] = [world.spawn(), world.spawn()];
  const entity = world.spawn(Aims(old));

  entity.add(Aims(other), Heard(old), Aims(old));
  expect(entity.targetsFor(Aims)).toEqual([old]);
});

test('a pair that was announced as replaced goes, though its listener destroys the new target', () => {
  const [world, Aims] = [createWorld(), relation({ exclusive: true })];
  const [old, other] = [world.spawn(), world.spawn()];
  const entity = world.spawn(Aims(old));
  world.onRemove(Aims, () => other.destroy());

  entity.add(Aims(other), Aims(old));
  expect(entity.targetsFor(Aims)).toEqual([]);
});

test('what a hook spawns during a reset gets its remove hooks, though the hook throws', () => {
  const [world, Wreck, Debris] = [createWorld(), trait(), trait()];
  const gone: number[] = [];
  world.onRemove(Debris, (entity) => gone.push(entity.id()));
  world.onRemove(Wreck, () => {
    world.spawn(Debris);
    throw new Error('on purpose');
  });
  world.spawn(Wreck);

  expect(() => world.reset()).toThrow('on purpose');
  expect(gone).toEqual([2]);
});
