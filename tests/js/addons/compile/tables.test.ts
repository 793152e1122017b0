import { getStore, trait, types } from 'parvi';
import { compile, table } from 'parvi/compile';
import { expect, test } from 'vitest';
import { world } from '../../core/api/fixtures.js';

const Lookup = trait({ index: types.i32(), found: types.f64() });
const KINDS = [
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
];

// A table of up to 16 bytes is read from a register, and any other from memory.
test.each(KINDS)('tables of %o around 16 bytes give each element, and undefined outside', (Kind) => {
  const ids = world.spawnMany(43, Lookup);
  const { index, found } = getStore(world, Lookup);
  ids.forEach((id, i) => (index[id] = i === 42 ? 256 : ((i * 5) % 21) - 2));
  const inRegister = 16 / Kind.BYTES_PER_ELEMENT;
  for (const length of [1, inRegister - 1, inRegister, inRegister + 1]) {
    const numbers = table(Kind, length);
    numbers.data.set(Array.from({ length }, (_, i) => (i + 1) * (i % 2 === 0 ? 0x01020305 : -0x01020305)));
    compile([Lookup], { numbers }, ([it], { numbers }) => (it.found = numbers[it.index] ?? 0.5), {
      mode: 'compiled',
    }).runSync(world);
    expect(Array.from(ids, (id) => found[id])).toEqual(
      Array.from(ids, (id) => numbers.data[index[id]] ?? 0.5),
    );
  }
});
