import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

/** A port stays free until its server has started, so it must not be given out again meanwhile. */
const given = new Set();

/** From below the range that the system gives to outgoing connections, which could take it before it is used. */
export async function freePort() {
  for (;;) {
    // Fetch and browsers refuse 10080.
    const port = randomInt(10_081, 32_000);
    if (given.has(port)) continue;
    given.add(port);
    const free = await new Promise((resolve) => {
      const probe = createServer().once('error', () => resolve(false));
      probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
    });
    if (free) return port;
  }
}

export const portNames = ['HOLDFAST_PORT', 'HOLDFAST_DELIVERY_PORT', 'HOLDFAST_S3_PORT'];

/** The settings for three listeners on free ports. */
export async function portSettings() {
  return Object.fromEntries(await Promise.all(portNames.map(async (name) => [name, String(await freePort())])));
}
