import { withName } from '../../core/util/names.js';
import { trait, types, type Mat4, type Trait, type TypedField, type Vec3, type Vec4 } from '../../index.js';

// The engine reads the columns of both traits by their position.

/**
 * Where an entity is, relative to its parent. `rotation` is a quaternion, `[x, y, z, w]`. As in three.js, a point
 * is scaled, then rotated, then moved.
 *
 * @example
 * const tank = world.spawn(Transform({ position: [4, 0, 0] }));
 * world.spawn(Transform({ position: [0, 1, 0] }), ChildOf(tank));
 */
export const Transform: Trait<{
  position: TypedField<Float32ArrayConstructor, Vec3>;
  rotation: TypedField<Float32ArrayConstructor, Vec4>;
  scale: TypedField<Float32ArrayConstructor, Vec3>;
}> = /* @__PURE__ */ (() =>
  withName(
    'Transform',
    trait({ position: types.vec3(), rotation: types.vec4([0, 0, 0, 1]), scale: types.vec3([1, 1, 1]) }),
  ))();

/**
 * Where an entity is in the world, as a matrix in three.js's order. {@link updateTransforms} adds and writes it
 * for every entity with a {@link Transform}. On an entity without one, the matrix is yours to write.
 */
export const WorldTransform: Trait<{ matrix: TypedField<Float32ArrayConstructor, Mat4> }> =
  /* @__PURE__ */ (() => withName('WorldTransform', trait({ matrix: types.mat4() })))();
