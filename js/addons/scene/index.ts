export { cull, type CullOptions } from './cull.js';
export { mat4Compose, mat4Multiply, mat4TransformPoint } from './matrices.js';
export { createPackBuffer, pack, type PackOptions } from './pack.js';
export {
  quatFromAxisAngle,
  quatFromEuler,
  quatInvert,
  quatLookAt,
  quatMultiply,
  quatNormalize,
  quatRotate,
  quatSlerp,
} from './quaternions.js';
export { Transform, WorldTransform } from './traits.js';
export { updateTransforms, type TransformOptions } from './update-transforms.js';
