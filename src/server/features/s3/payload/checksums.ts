import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { notImplemented, refuse } from '../protocol/errors.js';

export const algorithms = ['CRC32', 'CRC32C', 'CRC64NVME', 'SHA1', 'SHA256'] as const;
export type Algorithm = (typeof algorithms)[number];
export type ChecksumType = 'FULL_OBJECT' | 'COMPOSITE';

export interface Checksum {
  algorithm: Algorithm;
  /** Base64. A checksum of the parts' checksums ends in a hyphen and their number. */
  value: string;
}

export interface Hasher {
  update(bytes: Buffer): unknown;
  digest(): Uint8Array | Promise<Uint8Array>;
}

function crc32Hasher(): Hasher {
  let sum = 0;
  return {
    update(bytes) {
      // Given no bytes, zlib starts over.
      if (bytes.length > 0) sum = crc32(bytes, sum);
    },
    digest: () => Buffer.from(sum.toString(16).padStart(8, '0'), 'hex'),
  };
}

export async function createHasher(algorithm: Algorithm): Promise<Hasher> {
  if (algorithm === 'CRC32') return crc32Hasher();
  if (algorithm === 'SHA1' || algorithm === 'SHA256') return createHash(algorithm);
  const { Crc32c, Crc64Nvme } = await import('@aws-sdk/checksums/crc');
  return algorithm === 'CRC32C' ? new Crc32c() : new Crc64Nvme();
}

export const digestOf = async (hasher: Hasher): Promise<string> =>
  Buffer.from(await hasher.digest()).toString('base64');

export async function checksumOf(
  algorithm: Algorithm,
  source: AsyncIterable<Buffer> | Iterable<Buffer>,
): Promise<Checksum> {
  const hasher = await createHasher(algorithm);
  for await (const chunk of source) hasher.update(chunk);
  return { algorithm, value: await digestOf(hasher) };
}

/** Passes bytes on, and through the hasher if there is one. */
export function hashing(source: AsyncIterable<Buffer>, hasher: Hasher | undefined): AsyncIterable<Buffer> {
  if (!hasher) return source;
  return (async function* () {
    for await (const chunk of source) {
      hasher.update(chunk);
      yield chunk;
    }
  })();
}

export function parseAlgorithm(name: string): Algorithm {
  const upper = name.toUpperCase();
  if (/^(MD5|SHA512|XXHASH\d+)$/.test(upper)) notImplemented(`The checksum algorithm ${upper}`);
  return (
    algorithms.find((known) => known === upper) ??
    refuse('InvalidRequest', `The checksum algorithm must be one of ${algorithms.join(', ')}`)
  );
}

export const headerFor = (algorithm: Algorithm): string => `x-amz-checksum-${algorithm.toLowerCase()}`;

export const typeOf = ({ value }: Checksum): ChecksumType => (value.includes('-') ? 'COMPOSITE' : 'FULL_OBJECT');

export const checksumHeader = (checksum: Checksum | undefined): string[] =>
  checksum ? [headerFor(checksum.algorithm), checksum.value] : [];

export const checksumHeaders = (checksum: Checksum | undefined): string[] =>
  checksum ? [...checksumHeader(checksum), 'x-amz-checksum-type', typeOf(checksum)] : [];

export const checksumField = (checksum: Checksum | undefined): Record<string, string> =>
  checksum ? { [`Checksum${checksum.algorithm}`]: checksum.value } : {};

export const checksumFields = (checksum: Checksum | undefined): Record<string, string> =>
  checksum ? { ...checksumField(checksum), ChecksumType: typeOf(checksum) } : {};

export function refuseChecksum(algorithm: Algorithm): never {
  return refuse('BadDigest', `The ${algorithm} checksum does not match the bytes received`);
}
