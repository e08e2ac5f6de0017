import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

/** A port stays free until its server has started, so it must not be given out again meanwhile. */
const given = new Set();

// Test processes cannot see what the others have given out, so each has a range of its own. Fetch and browsers refuse 10080.
const rangeSize = 3100;
const firstPort = 10_081 + (Number(process.env.VITEST_POOL_ID ?? 0) % 7) * rangeSize;

/** From below the range that the system gives to outgoing connections, which could take it before it is used. */
export async function freePort() {
  for (;;) {
    if (given.size > rangeSize / 2) given.delete(given.values().next().value);
    const port = firstPort + randomInt(rangeSize);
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
