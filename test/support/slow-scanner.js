import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The bytes of a whole INSTREAM command, or undefined while more is to come. */
function streamIn(received) {
  const pieces = [];
  for (let at = received.indexOf(0) + 1; at + 4 <= received.length; ) {
    const length = received.readUInt32BE(at);
    if (length === 0) return Buffer.concat(pieces);
    pieces.push(received.subarray(at + 4, at + 4 + length));
    at += 4 + length;
  }
}

/**
 * Speaks clamd's protocol, and answers when the test says so. In `sync` mode that stops a write between its acceptance
 * and its commit. Bytes that contain "malware" are infected.
 */
export async function startSlowScanner() {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-scanner-'));
  const address = join(folder, 'clamd.sock');
  const holds = new Map();
  const listener = createServer((socket) => {
    let received = Buffer.alloc(0);
    socket.on('error', () => {});
    socket.on('data', async (chunk) => {
      received = Buffer.concat([received, chunk]);
      if (received.includes('PING\0') && received.length < 8) return socket.end('PONG\0');
      if (received.includes('VERSION\0') && received.length < 11) return socket.end('ClamAV 1.0.0\0');
      const bytes = streamIn(received);
      if (!bytes) return;
      await holds.get(bytes.toString('latin1'))?.();
      socket.end(bytes.includes('malware') ? 'stream: Test.Malware FOUND\0' : 'stream: OK\0');
    });
  });
  await once(listener.listen(address), 'listening');
  return {
    address,
    /** Holds the scan of these bytes. `reached` resolves once the server waits for it. */
    hold(bytes) {
      const gate = {};
      const released = new Promise((resolve) => Object.assign(gate, { release: resolve }));
      gate.reached = new Promise((resolve) => {
        holds.set(Buffer.from(bytes).toString('latin1'), () => {
          resolve();
          return released;
        });
      });
      return gate;
    },
    async stop() {
      listener.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
