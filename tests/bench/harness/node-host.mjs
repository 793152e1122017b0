import { fork } from 'node:child_process';

/**
 * Runs each contender in a Node process of its own.
 * @param {string} url The suite.
 * @returns {import('./race.mjs').Host}
 */
export function nodeHost(url) {
  return {
    version: `Node ${process.versions.node}`,
    start() {
      const child = fork(new URL('contender.mjs', import.meta.url), [url], {
        execArgv: ['--max-old-space-size=4096'],
        env: { ...process.env, NODE_ENV: 'production' },
        // Some peers print a banner.
        stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      });
      const exited = new Promise((resolve) => child.once('exit', resolve));
      return {
        ask: (...request) =>
          new Promise((resolve, reject) => {
            void exited.then(() => reject(new Error('its process ended')));
            child.once('message', (/** @type {{ answer: unknown }} */ { answer }) => resolve(answer));
            child.send(request, (error) => error && reject(error));
          }),
        stop: () => (child.kill(), exited),
      };
    },
  };
}
