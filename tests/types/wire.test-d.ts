import { createWorld } from 'parvi';
import { ByteBuffer, jsonType, protobufType, Schemas, type EcsType, type EcsValue } from 'parvi/serialize';
import protobuf from 'protobufjs';
import { expectTypeOf } from 'vitest';

enum Mode {
  Off,
  On,
}
enum Side {
  Left = 'left',
  Right = 'right',
}

const Hero = Schemas.Map(
  {
    name: Schemas.String,
    at: Schemas.Vector3,
    path: Schemas.Array(Schemas.Array(Schemas.Int64)),
    owner: Schemas.Entity,
    note: Schemas.Optional(Schemas.Boolean),
    extra: jsonType<{ level: number }>(),
  },
  { name: 'nobody' },
);
expectTypeOf<EcsValue<typeof Hero>>().toEqualTypeOf<{
  name: string;
  at: { x: number; y: number; z: number };
  path: number[][];
  owner: number;
  note?: boolean | undefined;
  extra: { level: number };
}>();
expectTypeOf(Schemas.EnumNumber(Mode, Mode.Off).create()).toEqualTypeOf<Mode>();
expectTypeOf(Schemas.EnumString(Side, Side.Left).create()).toEqualTypeOf<Side>();

const buffer = new ByteBuffer();
const task = Schemas.OneOf({ say: Schemas.String, wait: Schemas.Float }).deserialize(buffer);
if (task.$case === 'say') expectTypeOf(task.value).toEqualTypeOf<string>();
if (task.$case === 'wait') expectTypeOf(task.value).toEqualTypeOf<number>();

Schemas.Entity.serialize(createWorld().spawn(), buffer);
expectTypeOf(protobufType<{ hp: number }>(new protobuf.Type('Stats'))).toEqualTypeOf<
  EcsType<{ hp: number }>
>();

// @ts-expect-error A field is missing.
Schemas.Color3.serialize({ r: 1, g: 1 }, buffer);
// @ts-expect-error A default has its field's type.
Schemas.Map({ hp: Schemas.Int }, { hp: 'full' });
// @ts-expect-error The default is a member of the enum.
Schemas.EnumString(Side, 'up');
// @ts-expect-error A field is a type, not a value.
Schemas.Map({ hp: 0 });
// @ts-expect-error The 64-bit methods take a bigint.
buffer.writeInt64(1);
