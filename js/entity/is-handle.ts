import { $alive } from '../symbols.js';
import type { Handle } from './handle.js';

/** Whether a value is an entity handle, living or dead. */
export function isHandle(value: unknown): value is Handle {
  return typeof value === 'object' && value !== null && (value as Partial<Handle>)[$alive] !== undefined;
}
