// A process with its own part of the entities. It shares nothing and does not load parvi.
import { checksum, plainPart, pull } from './system.mjs';

const { stores, ids } = plainPart(Number(process.argv[2]), Number(process.argv[3]));

process.on('message', (/** @type {number | 'checksum'} */ request) => {
  if (request !== 'checksum') pull(stores, ids, request);
  process.send?.(request === 'checksum' ? checksum(stores, ids) : 0);
});
