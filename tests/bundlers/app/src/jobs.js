import { serve } from 'parvi/worker';

export const jobs = serve({
  /**
   * @param {{ Position: { x: Float32Array } }} stores
   * @param {Uint32Array} ids
   */
  double({ Position }, ids) {
    for (const id of ids) Position.x[id] *= 2;
  },
});
