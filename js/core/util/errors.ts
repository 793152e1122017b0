import { nameOf } from './names.js';

const PREFIX = 'parvi: ';

/** Makes an error whose message names the library. `text` gives the thing, the cause and the way out. */
export function failure(text: string, Kind: new (message: string) => Error = Error): Error {
  return new Kind(PREFIX + text);
}

/** The error for a call that changed nothing because the engine's memory is full. */
export function outOfMemory(action: string): Error {
  return failure(
    `out of memory while ${action}; nothing was changed. ` +
      'The engine holds at most 2 GiB, or what the device allows: destroy a world, dispose of a particle ' +
      'system or ask for less.',
    RangeError,
  );
}

/** A short rendering of any value for a message. Runs none of the value's own code. */
export function describe(value: unknown): string {
  const name = nameOf(value);
  if (name !== undefined) return name;
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return 'an array';
  if (typeof value === 'object' && value !== null) return 'an object';
  return String(value);
}

/** Has one of parvi's errors say in which system, index or component it arose, if that has a name. Returns the error. */
export function arisingIn(owner: unknown, error: unknown): unknown {
  const name = nameOf(owner);
  if (name === undefined || !(error instanceof Error) || !error.message.startsWith(PREFIX)) return error;
  const { message, stack } = error;
  error.message = `${PREFIX}in ${name}, ${message.slice(PREFIX.length)}`;
  // Node prints the stack, which starts with a copy of the message.
  error.stack = stack?.replace(message, () => error.message);
  return error;
}

/** Throws unless an argument of `caller` is a function. */
export function checkCallback(callback: unknown, caller: string): void {
  if (typeof callback === 'function') return;
  throw failure(`${caller} was given ${describe(callback)} as its callback. Pass a function.`, TypeError);
}
