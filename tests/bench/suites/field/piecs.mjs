// Prefabricated archetypes, which let piecs skip its graph, and TypedArrays of our own, since it keeps no data.
import { buildQuery, createEntitySystem, World } from 'piecs';
import { columnIterations } from './loops.mjs';
import { byName } from './workloads.mjs';

/** @type {import('./workloads.mjs').MakeScene} */
export default function scene(names, capacity) {
  const world = new World();
  const components = byName(names, () => ({
    id: world.createComponentId(),
    value: new Int32Array(capacity),
  }));
  /** @param {string[]} kind */
  const archetype = (kind) => world.prefabricate(kind.map((name) => components[name]));

  /**
   * A system's query is kept up to date once it is registered. Calling the system directly is what `update` does.
   * @param {string[]} kind
   * @param {(ids: ArrayLike<number>) => void} execute
   */
  function system(kind, execute) {
    const query = buildQuery((builder) => builder.every(...kind.map((name) => components[name])));
    world.registerSystem(createEntitySystem(execute, query)).initialize();
    const { archetypes } = query;
    return () => {
      let found = 0;
      for (let i = archetypes.length - 1; i >= 0; i--) {
        const { entities } = archetypes[i];
        found += entities.length;
        if (entities.length > 0) execute(entities);
      }
      return found;
    };
  }

  /** @type {(make: (ids: ArrayLike<number>) => void, undo: (ids: ArrayLike<number>) => void) => () => number} */
  function churn(make, undo) {
    const [first, second] = [system(['A'], make), system(['B'], undo)];
    return () => (first(), second());
  }

  return {
    spawn: (kind) => world.createEntity(archetype(kind)),
    get: (id, name) => components[name].value[id],
    set: (id, name, value) => void (components[name].value[id] = value),
    count: (name) => system([name], () => {})(),
    workloads: {
      ...columnIterations((name) => components[name].value, system),
      entity_cycle() {
        const onlyB = archetype(['B']);
        return churn(
          (ids) => {
            for (let i = ids.length; i > 0; i--) world.createEntity(onlyB);
          },
          (ids) => {
            for (let i = ids.length - 1; i >= 0; i--) world.deleteEntity(ids[i]);
          },
        );
      },
      add_remove() {
        const [onlyA, both] = [archetype(['A']), archetype(['A', 'B'])];
        return churn(
          (ids) => {
            for (let i = ids.length - 1; i >= 0; i--) world.transformEntity(ids[i], both);
          },
          (ids) => {
            for (let i = ids.length - 1; i >= 0; i--) world.transformEntity(ids[i], onlyA);
          },
        );
      },
    },
  };
}
