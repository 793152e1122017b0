// No public call says which thread ran a block. So this catches each engine as it binds its own counter.

/** @type {{ workerBlocks(): number }[]} */
export const engines = [];

// eslint-disable-next-line no-extend-native
Object.defineProperty(Object.prototype, 'workerBlocks', {
  configurable: true,
  set(value) {
    Object.defineProperty(this, 'workerBlocks', { value, writable: true });
    engines.push(this);
  },
});
