const names = new WeakMap<object, string>();

/** The name that `setNames` has given to a value, if any. */
export function nameOf(value: unknown): string | undefined {
  return names.get(value as object);
}

/** Names a value for errors and tools, and returns it. A primitive is its own name, so it is left alone. */
export function withName<Value>(name: string, value: Value): Value {
  if (Object(value) === value) names.set(value as object, name);
  return value;
}
