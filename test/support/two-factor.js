import { createHmac } from 'node:crypto';
import { newClient } from './clients.js';
import { password } from './workspace.js';

/** RFC 6238 written out, so that the server's library is checked against something other than itself. */
export function codeAt(secret, time) {
  const bits = [...secret].map((sign) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(sign).toString(2).padStart(5, '0'));
  const key = Buffer.from(
    bits
      .join('')
      .match(/.{8}/g)
      .map((byte) => Number.parseInt(byte, 2)),
  );
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(time / 30_000)));
  const digest = createHmac('sha1', key).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

/** Turns two-factor sign-in on. `nextCode` moves the server's clock to a step whose code is unused. */
export async function enrol(server, session) {
  const post = (path, body) => session.ok('POST', `/api/auth/two-factor/${path}`, { body, headers: newClient() });
  const { secret } = await post('setup', { password });
  const { recoveryCodes } = await post('enable', { code: codeAt(secret, server.now()) });
  async function nextCode() {
    await server.advance(30_000, { settle: false });
    return codeAt(secret, server.now());
  }
  return { secret, recoveryCodes, nextCode };
}
