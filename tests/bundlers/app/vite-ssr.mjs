import { createServer } from 'vite';

const vite = await createServer({ logLevel: 'warn', server: { middlewareMode: true, ws: false } });
await vite.ssrLoadModule('/src/server.js');
await vite.close();
