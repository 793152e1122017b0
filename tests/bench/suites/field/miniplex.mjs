// Queries made once. Each system names its properties, and indexes `entities`, which beats the iterator.
import { World } from 'miniplex';

/** @type {import('./workloads.mjs').MakeScene} */
export default function scene() {
  /** @type {World<Record<string, number>>} */
  const world = new World();
  /** @param {...string} names */
  const holders = (...names) => world.with(...names).entities;
  return {
    spawn(kind) {
      /** @type {Record<string, number>} */
      const entity = {};
      for (const name of kind) entity[name] = 0;
      return world.add(entity);
    },
    get: (entity, name) => entity[name],
    set: (entity, name, value) => void (entity[name] = value),
    count: (name) => holders(name).length,
    workloads: {
      packed_5() {
        const [a, b, c, d, e] = [...'ABCDE'].map((name) => holders(name));
        return () => {
          for (let i = 0; i < a.length; i++) a[i].A *= 2;
          for (let i = 0; i < b.length; i++) b[i].B *= 2;
          for (let i = 0; i < c.length; i++) c[i].C *= 2;
          for (let i = 0; i < d.length; i++) d[i].D *= 2;
          for (let i = 0; i < e.length; i++) e[i].E *= 2;
        };
      },
      simple_iter() {
        const [ab, cd, ce] = [holders('A', 'B'), holders('C', 'D'), holders('C', 'E')];
        return () => {
          for (let i = 0; i < ab.length; i++) {
            const { A, B } = ab[i];
            ab[i].A = B;
            ab[i].B = A;
          }
          for (let i = 0; i < cd.length; i++) {
            const { C, D } = cd[i];
            cd[i].C = D;
            cd[i].D = C;
          }
          for (let i = 0; i < ce.length; i++) {
            const { C, E } = ce[i];
            ce[i].C = E;
            ce[i].E = C;
          }
        };
      },
      frag_iter() {
        const [data, z] = [holders('Data'), holders('Z')];
        return () => {
          for (let i = 0; i < data.length; i++) data[i].Data *= 2;
          for (let i = 0; i < z.length; i++) z[i].Z *= 2;
        };
      },
      entity_cycle() {
        const [withA, withB] = [holders('A'), holders('B')];
        return () => {
          for (let i = withA.length; i > 0; i--) world.add({ B: 0 });
          const { length } = withB;
          for (let i = length - 1; i >= 0; i--) world.remove(withB[i]);
          return length;
        };
      },
      add_remove() {
        const [withA, withB] = [holders('A'), holders('B')];
        return () => {
          for (let i = 0; i < withA.length; i++) world.addComponent(withA[i], 'B', 0);
          const { length } = withB;
          for (let i = length - 1; i >= 0; i--) world.removeComponent(withB[i], 'B');
          return length;
        };
      },
    },
  };
}
