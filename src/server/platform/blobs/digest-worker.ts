import { move } from 'piscina';
import { type Digest, type Digests, inlineDigest } from './digest.js';

const open = new Map<number, { digest: Digest; length: number }>();
const entryOf = (id: number) => open.get(id) ?? { digest: inlineDigest(), length: 0 };

/** Hashes the bytes and hands their buffer back for reuse. */
export function update({ id, bytes }: { id: number; bytes: Uint8Array }): unknown {
  const entry = entryOf(id);
  open.set(id, entry);
  entry.digest.update(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  entry.length += bytes.length;
  return move(bytes.buffer as ArrayBuffer);
}

export async function finish(id: number): Promise<Digests & { length: number }> {
  const { digest, length } = entryOf(id);
  open.delete(id);
  return { ...(await digest.finish()), length };
}
