import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Plugin } from 'vite';

/** Any site can open a WebSocket to this machine, and a browser says which one did. */
function isFromOwnPage({ headers: { origin, host } }: IncomingMessage): boolean {
  return origin === undefined || origin.replace(/^https?:\/\//, '') === host;
}

/** Runs the pond's server in Vite's own process and on its port, from when the first page connects. */
export const pondServer: Plugin = {
  name: 'pond-server',
  configureServer(vite) {
    vite.httpServer?.on('upgrade', (request: IncomingMessage, connection: Duplex, head: Buffer) => {
      if (request.url !== `${vite.config.base}pond/socket`) return;
      connection.on('error', () => connection.destroy());
      if (!isFromOwnPage(request)) return void connection.destroy();
      // Loaded through Vite, which knows where the source of `parvi` is.
      vite
        .ssrLoadModule('/pond/server.ts')
        .then((server) => (server as typeof import('./server.js')).accept(request, connection, head))
        .catch((error: unknown) => {
          vite.config.logger.error(`The pond's server failed: ${String(error)}`);
          connection.destroy();
        });
    });
  },
};
