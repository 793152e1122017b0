// @vitest-environment happy-dom
// The claims of docs/koota.md about both libraries' hooks.
import { act, renderHook } from '@testing-library/react';
import * as kootaReact from 'koota/react';
import * as parvi from 'parvi';
import * as parviReact from 'parvi/react';
import { expect, test } from 'vitest';
import { kootaLibrary, type Library } from './side.js';

type Scene = Library & typeof parviReact & { world: parvi.World };

/** Gives a hook, and a change to make once it has mounted. */
type Program = (scene: Scene) => [hook: () => unknown, change: () => unknown];

const differences: [string, Program, unknown, unknown][] = [
  [
    'useTarget after one of two targets is removed',
    ({ world, relation, useTarget }) => {
      const [Likes, a, b] = [relation(), world.spawn(), world.spawn()];
      const fan = world.spawn(Likes(a), Likes(b));
      return [() => useTarget(fan, Likes)?.id(), () => fan.remove(Likes(b))];
    },
    undefined,
    1,
  ],
  [
    "a world's trait after a reset",
    ({ world, trait, useHas }) => {
      const Paused = trait();
      return [() => useHas(world, Paused), () => (world.reset(), world.add(Paused))];
    },
    false,
    true,
  ],
  [
    'the same tracking query twice',
    ({ world, trait, createAdded, useQuery }) => {
      const [Tag, Added] = [trait(), createAdded()];
      return [() => [useQuery(Added(Tag)).length, useQuery(Added(Tag)).length], () => world.spawn(Tag)];
    },
    [1, 0],
    [1, 1],
  ],
  [
    "an entity of another world than the provider's",
    ({ createWorld, trait, useTag }) => {
      const [Tag, entity] = [trait(), createWorld().spawn()];
      return [() => useTag(entity, Tag), () => entity.add(Tag)];
    },
    false,
    true,
  ],
];

test.each(differences)('%s', (_, program, inKoota, inParvi) => {
  Object.assign(globalThis, { IS_REACT_ACT_ENVIRONMENT: true });
  const outcomes = [
    { ...kootaLibrary, ...kootaReact },
    { ...parvi, ...parviReact },
  ].map((library) => {
    const scene = { ...library, world: library.createWorld() } as unknown as Scene;
    const [hook, change] = program(scene);
    const { result, unmount } = renderHook(hook, {
      wrapper: ({ children }) => <scene.WorldProvider world={scene.world}>{children}</scene.WorldProvider>,
    });
    act(() => void change());
    unmount();
    return result.current;
  });
  expect(outcomes).toEqual([inKoota, inParvi]);
});
