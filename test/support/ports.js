import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

/** From below the range that the system gives to outgoing connections, which could take it before it is used. */
export async function freePort() {
  for (;;) {
    const port = randomInt(10_000, 32_000);
    const free = await new Promise((resolve) => {
      const probe = createServer().once('error', () => resolve(false));
      probe.listen(port, '127.0.0.1', () => probe.close(() => resolve(true)));
    });
    if (free) return port;
  }
}

/** The settings for three listeners on free ports. */
export async function portSettings() {
  const names = ['HOLDFAST_PORT', 'HOLDFAST_DELIVERY_PORT', 'HOLDFAST_S3_PORT'];
  return Object.fromEntries(await Promise.all(names.map(async (name) => [name, String(await freePort())])));
}
