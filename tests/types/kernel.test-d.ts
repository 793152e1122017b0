import {
  createChanged,
  createQuery,
  createWorld,
  getStore,
  Not,
  trait,
  types,
  type TypedField,
  type Vec3,
} from 'parvi';
import {
  axisAngle,
  bool,
  compose,
  count,
  f32,
  f64,
  idsWhere,
  kernel,
  maximum,
  random,
  select,
  sum,
  vec2,
  vec3,
  vec4,
  type Condition,
  type Kernel,
  type Matrix,
  type Scalar,
  type Vector,
} from 'parvi/kernel';
import { expectTypeOf } from 'vitest';

const world = createWorld();
const Position = trait({ x: types.f32(0, { m: 1 }), at: types.vec3(undefined, { m: 1 }) });
const Velocity = trait({ x: types.f32(0, { m: 1, s: -1 }), at: types.vec3([0, 0, 0], { s: -1, m: 1 }) });
const Look = trait({
  alpha: types.u8c(),
  shown: types.bool(),
  pose: types.mat4(),
  tint: types.vec4(),
  big: types.i64(),
});
const [Frozen, Name, Mesh] = [trait(), trait({ text: '' }), trait(() => new Map<string, number>())];
const time = { dt: types.f32(0, { s: 1 }) };

// A dimension changes nothing outside kernels.
expectTypeOf(world.spawn(Position({ x: 1 })).get(Position)).toEqualTypeOf<
  { x: number; at: Vec3 } | undefined
>();
expectTypeOf(getStore(world, Position).x).toEqualTypeOf<Float32Array>();
expectTypeOf<ReturnType<typeof types.f32>>().toEqualTypeOf<TypedField<Float32ArrayConstructor, number>>();
expectTypeOf([1, 2].map(types.f32)).toEqualTypeOf<TypedField<Float32ArrayConstructor, number>[]>();
(['u8', 'vec3', 'entity'] as const).map((name) => trait({ field: types[name]() }));

const move = kernel([Position, Frozen, Not(Name), Velocity], time, ([p, v], { dt }, id) => {
  p.x = p.x.add(v.x.mul(dt));
  p.at = p.at.add(v.at.mul(dt));
  p.at = dt.mul(v.at).add(p.at).add([0, 1, 0]);
  p.at.y = p.at.y.max(0).clamp(0, p.x).abs().round();
  v.x = p.x.div(dt).mix(v.x, random(id));
  v.at = v.at.add(f32([0, -9.81, 0], { m: 1, s: -2 }).mul(dt));
  p.x = p.x.mul(p.x).sqrt().hypot(p.at.length());
  p.x = p.at.dot(v.at).div(v.x).mul(2);
  p.x = p.x.mul(p.x.div(p.at.x).sin());
  p.at = p.at.cross(v.at.normalize());
  p.at = vec3(p.x, 0, p.at.z).add(vec3(vec2(p.x), 1));
  p.x = p.x.lessThan(0).select(0, p.x);
  p.x = select(v.x.greaterThan(v.at.x), p.x, 1);
  p.x = f32(0);
  p.x = f64(v.x, { m: 1 });
  expectTypeOf(v.x.mul(dt)).toEqualTypeOf<Scalar<{ m: 1 }>>();
  expectTypeOf(v.at.div(dt)).toEqualTypeOf<Vector<3, { m: 1; s: -2 }>>();

  // @ts-expect-error A velocity is no position.
  p.x.add(v.x);
  // @ts-expect-error Nor as a vector.
  p.at.add(v.at);
  // @ts-expect-error A number only scales it.
  p.x.sub(v.x.mul(2));
  // @ts-expect-error Nor can it be assigned to one.
  p.x = v.x;
  // @ts-expect-error Nor the other way round.
  v.at = p.at;
  // @ts-expect-error Nor to a component.
  p.at.y = v.x;
  // @ts-expect-error An area is no length.
  p.x = p.x.mul(p.x);
  // @ts-expect-error A ratio is no length.
  p.x.add(p.x.div(p.x));
  // @ts-expect-error Comparisons need equal dimensions.
  p.x.lessThan(dt);
  // @ts-expect-error So does min.
  p.x.min(dt);
  // @ts-expect-error So does hypot.
  p.x.hypot(dt);
  // @ts-expect-error So do both bounds.
  p.x.clamp(0, dt);
  // @ts-expect-error So do both choices.
  p.x.equal(0).select(p.x, dt);
  // @ts-expect-error So do a vector's components.
  vec2(p.x, dt);
  // @ts-expect-error A sine needs a pure number.
  p.x.sin();
  // @ts-expect-error So does exp.
  dt.exp();
  // @ts-expect-error So does a share.
  p.x.mix(p.x, dt);
  // @ts-expect-error A node is no number.
  p.x * 2;
  // @ts-expect-error A vector is no scalar.
  p.x = p.at;
  // @ts-expect-error The widths differ.
  p.at.add(vec2(1));
  // @ts-expect-error A vec3 has no w.
  p.at.w;
});

// Fields without a dimension mix with anything, and so do helpers.
const halve = (value: Scalar): Scalar => value.mul(0.5);
kernel(
  createQuery(Position, Look, createChanged()(Velocity)),
  { dt: types.f32() },
  ([p, look, v], { dt }) => {
    p.x = p.x.add(v.x.mul(dt)).add(look.alpha);
    p.x = halve(v.x);
    look.alpha = v.x;
    look.tint = vec4(p.at, 1);
    look.shown = look.shown.and(p.x.lessThan(1)).select(bool(true), false);
    look.pose = compose(p.at, axisAngle([0, 1, 0], dt), 2);
    expectTypeOf(look.pose).toEqualTypeOf<Matrix>();
    expectTypeOf(look.shown).toEqualTypeOf<Condition>();
    // @ts-expect-error A condition is no number.
    p.x.add(look.shown);
    // @ts-expect-error A 64-bit integer is out of reach.
    look.big.add(1);
  },
);

kernel([Name, Mesh, Position], {}, ([name, mesh, p], uniforms) => {
  // @ts-expect-error A plain trait only filters.
  name.text;
  // @ts-expect-error So does a factory trait.
  mesh.size;
  // @ts-expect-error It was not declared.
  p.x.add(uniforms.dt);
});

expectTypeOf(move).toEqualTypeOf<Kernel<typeof time>>();
expectTypeOf(move.run(world, { dt: 1 }, { threads: 2 })).toEqualTypeOf<Promise<void>>();
// @ts-expect-error The uniform is missing.
move.runSync(world);
// @ts-expect-error It is a number.
move.runSync(world, { dt: '1' });
// @ts-expect-error runSync uses one thread.
move.runSync(world, { dt: 1 }, { threads: 2 });

const survey = kernel([Position], {}, ([p]) => ({
  centre: sum(p.at),
  far: maximum(p.x),
  ids: idsWhere(p.x.lessThan(0)),
}));
expectTypeOf(survey.runSync(world)).toEqualTypeOf<{ centre: Vec3; far: number; ids: Uint32Array }>();
expectTypeOf(kernel([Position], {}, () => count()).run(world)).toEqualTypeOf<Promise<number>>();
expectTypeOf(kernel([Position], {}, ([p]) => [count(), sum(p.at)]).runSync(world)).toEqualTypeOf<
  [number, Vec3]
>();
expectTypeOf(kernel([Position], {}, ([p]) => (p.x = p.x.abs())).runSync(world)).toEqualTypeOf<void>();
