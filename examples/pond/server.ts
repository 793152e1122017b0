// Runs in Node: steps the one true world, and sends what changed to every page.
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { ByteBuffer } from 'parvi/serialize';
import { WebSocketServer, type WebSocket } from 'ws';
import { createPond, feed, step } from './pond.js';
import { Clock, codec, Command, TICKS_A_SECOND } from './protocol.js';

const MOST_UNSENT_BYTES = 1 << 20;
const POLICY_VIOLATION = 1008;

export const world = createPond();
const sender = codec.createSender(world);
// The first diff holds everything, and each page gets that from `full` instead.
sender.diff();
const sockets = new WebSocketServer({ noServer: true, maxPayload: 64 });
let timer: NodeJS.Timeout | undefined;

function tick(): void {
  step(world);
  // One diff serves every page.
  const diff = sender.diff();
  for (const socket of sockets.clients) {
    // A page that has fallen far behind is better off starting again from a full state.
    if (socket.bufferedAmount > MOST_UNSENT_BYTES) socket.terminate();
    else socket.send(diff);
  }
}

function obey(bytes: Buffer): void {
  const command = Command.deserialize(new ByteBuffer(bytes));
  if (command.$case === 'feed') feed(world, command.value);
  if (command.$case === 'pause') world.set(Clock, { isPaused: command.value });
}

function welcome(socket: WebSocket): void {
  // The state as of the last diff, so the next diff follows on from it.
  socket.send(sender.full());
  timer ??= setInterval(tick, 1000 / TICKS_A_SECOND);
  socket.on('message', (bytes: Buffer) => {
    try {
      obey(bytes);
    } catch {
      socket.close(POLICY_VIOLATION, 'That is not a command.');
    }
  });
  socket.on('error', () => socket.terminate());
  socket.on('close', () => {
    if (sockets.clients.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  });
}

/** Takes over a connection from the `upgrade` event of any HTTP server. */
export function accept(request: IncomingMessage, connection: Duplex, head: Buffer): void {
  sockets.handleUpgrade(request, connection, head, welcome);
}
