import { createWorld, inspect, trait, types } from 'parvi';
import { keepOnReload } from 'parvi/hot';
import { check } from '../check.js';

export default function () {
  const data = {};
  const runModule = () => {
    const Position = trait({ x: types.f32() });
    keepOnReload({ Position }, { data });
    return Position;
  };
  const world = createWorld();
  const hero = world.spawn(runModule()({ x: 3 }));
  check('the matches after a reload', world.query(runModule()).length, 1);
  return inspect(hero).components;
}
