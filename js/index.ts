export { runtimeInfo, type RuntimeInfo } from './runtime-info.js';
