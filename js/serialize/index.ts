export { ByteBuffer } from './wire/byte-buffer.js';
export type { EcsType, EcsValue } from './wire/ecs-type.js';
