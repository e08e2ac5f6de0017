import { createCipheriv, createHash } from 'node:crypto';

export const KiB = 1024;
export const MiB = 1024 * KiB;

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

/** Bytes that look random, are of no known type, and are the same for the same seed. */
export function noise(size, seed = 0) {
  const key = createHash('sha256').update(String(seed)).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(size)).fill(0, 0, Math.min(size, 1));
}

/** A picture of one colour. */
export async function picture({ width = 120, height = 80, colour = '#c03020', format = 'png' } = {}) {
  const { default: sharp } = await import('sharp');
  return sharp({ create: { width, height, channels: 3, background: colour } })
    .toFormat(format)
    .toBuffer();
}

export const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());
