import { createCipheriv, createDecipheriv } from 'node:crypto';
import { KiB } from '../sizes.js';
import { BlobDamagedError, type BlobSource, type ByteRange, type Sink } from './store.js';

// The stored form: each 64 KiB of plain bytes becomes AES-256-GCM ciphertext followed by its tag. The nonce is the
// chunk's index, which is safe because every blob has a key of its own, and which pins each chunk to its place.
const plainLength = 64 * KiB;
const tagLength = 16;
const sealedLength = plainLength + tagLength;

function nonceFor(index: number): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeUIntBE(index, 6, 6);
  return nonce;
}

export const encryptedSize = (size: number): number => size + Math.ceil(size / plainLength) * tagLength;
export const plainSizeOf = (stored: number): number => stored - Math.ceil(stored / sealedLength) * tagLength;

export async function* encryptChunks(key: Buffer, source: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let index = 0;
  let filled = 0;
  let cipher = createCipheriv('aes-256-gcm', key, nonceFor(index));
  const seal = () => Buffer.concat([cipher.final(), cipher.getAuthTag()]);
  for await (const chunk of source) {
    for (let offset = 0; offset < chunk.length; ) {
      const piece = chunk.subarray(offset, offset + plainLength - filled);
      offset += piece.length;
      filled += piece.length;
      yield cipher.update(piece);
      if (filled < plainLength) continue;
      yield seal();
      cipher = createCipheriv('aes-256-gcm', key, nonceFor(++index));
      filled = 0;
    }
  }
  if (filled > 0) yield seal();
}

/** Reads the chunks that cover a range of the plain bytes. Nothing reaches `sink` before its tag has been checked. */
export async function readDecrypted(
  store: BlobSource,
  blob: { id: string; size: number },
  key: Buffer,
  range: ByteRange,
  sink: Sink,
): Promise<void> {
  let index = Math.floor(range.start / plainLength);
  const storedSize = encryptedSize(blob.size);
  const end = Math.min((Math.floor(range.end / plainLength) + 1) * sealedLength, storedSize) - 1;
  const sealed = Buffer.allocUnsafe(sealedLength);
  let filled = 0;
  await store.read(blob.id, { start: index * sealedLength, end, heldSize: 22 * KiB }, async (chunk) => {
    for (let offset = 0; offset < chunk.length; ) {
      const length = Math.min(sealedLength, storedSize - index * sealedLength);
      const copied = chunk.copy(sealed, filled, offset, offset + length - filled);
      offset += copied;
      filled += copied;
      if (filled < length) return;
      const plain = openInPlace(blob.id, key, index, sealed.subarray(0, length));
      const position = index++ * plainLength;
      filled = 0;
      await sink(plain.subarray(Math.max(0, range.start - position), range.end + 1 - position));
    }
  });
}

/** The plain bytes take the place of the sealed ones, so that a slow reader holds one chunk and not two. */
function openInPlace(id: string, key: Buffer, index: number, sealed: Buffer): Buffer {
  const decipher = createDecipheriv('aes-256-gcm', key, nonceFor(index), { authTagLength: tagLength });
  decipher.setAuthTag(sealed.subarray(-tagLength));
  const plain = decipher.update(sealed.subarray(0, -tagLength));
  try {
    decipher.final();
  } catch {
    throw new BlobDamagedError(id);
  }
  return sealed.subarray(0, plain.copy(sealed));
}
