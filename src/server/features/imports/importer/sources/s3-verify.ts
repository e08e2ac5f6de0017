import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { StoredBlob } from '../../../../platform/blobs/index.js';
import { algorithms, type Checksum, createHasher, digestOf, type Hasher, headerFor } from '../../../s3/index.js';
import { BusyError, SourceError } from '../../fetching/index.js';
import { isAmazon, type S3Client } from './s3-client.js';

/** Sees an object's bytes as they pass, and then compares them with what the source says of them. */
export interface Check {
  hasher?: Hasher;
  /** The source's checksum, where that is what is compared. */
  checksum?: Checksum;
  verify(blob: StoredBlob): Promise<void> | void;
}

function refuse(what: string): never {
  throw new SourceError(`The bytes that arrived do not match the source's ${what}`, true);
}

/** A multipart ETag is the MD5 of its parts' MD5s. */
function partHasher(partSize: number): Hasher {
  const whole = createHash('md5');
  let part = createHash('md5');
  let filled = 0;
  return {
    update(bytes) {
      for (let at = 0; at < bytes.length; ) {
        const piece = bytes.subarray(at, at + partSize - filled);
        part.update(piece);
        at += piece.length;
        filled = (filled + piece.length) % partSize;
        if (filled > 0) continue;
        whole.update(part.digest());
        part = createHash('md5');
      }
    },
    digest: () => (filled > 0 ? whole.update(part.digest()) : whole).digest(),
  };
}

interface S3Object {
  key: string;
  size: number;
  headers: IncomingHttpHeaders;
}

async function multipartCheck(
  client: S3Client,
  { key, size }: S3Object,
  md5: string,
  parts: number,
  signal: AbortSignal,
): Promise<Check | undefined> {
  const sizeOfPart = (number: number) =>
    client
      .send({ key, method: 'HEAD', query: { partNumber: String(number) }, signal }, ({ headers }) =>
        Number(headers['content-length']),
      )
      .catch((error) => {
        // Not every server tells the size of a part.
        if (error instanceof SourceError && !(error instanceof BusyError)) return 0;
        throw error;
      });
  const partSize = await sizeOfPart(1);
  if (Math.ceil(size / partSize) !== parts) return undefined;
  const hasher = partHasher(partSize);
  return {
    hasher,
    async verify() {
      if (Buffer.from(await hasher.digest()).toString('hex') === md5) return;
      // Parts may have unequal sizes, and then the mismatch says nothing.
      for (let number = 2; number < parts; number++) if ((await sizeOfPart(number)) !== partSize) return;
      refuse('ETag');
    },
  };
}

/** The MD5 in an ETag, and its number of parts if it has several. */
export function parseEtag(etag: unknown): { md5?: string | undefined; parts?: number | undefined } {
  const [, md5, parts] = /^(?:w\/)?"?([\da-f]{32})(?:-(\d{1,5}))?"?$/.exec(String(etag).toLowerCase()) ?? [];
  return { md5, parts: parts ? Number(parts) : undefined };
}

/** The cheapest check that the source's headers allow. Undefined if they allow none beyond the size. */
export async function checkFor(client: S3Client, object: S3Object, signal: AbortSignal): Promise<Check | undefined> {
  const { headers } = object;
  // The ETag of an encrypted object is no MD5, except under Amazon's own keys.
  const encryption = headers['x-amz-server-side-encryption'];
  const isHash = encryption === undefined || (encryption === 'AES256' && isAmazon(client.url));
  const { md5, parts } = isHash ? parseEtag(headers.etag) : {};
  if (md5 && !parts) return { verify: (blob) => void (blob.md5 === md5 || refuse('ETag')) };

  for (const algorithm of algorithms) {
    const value = headers[headerFor(algorithm)];
    const isOfParts = headers['x-amz-checksum-type'] === 'COMPOSITE' || value?.includes('-');
    if (typeof value !== 'string' || isOfParts) continue;
    const hasher = await createHasher(algorithm);
    const verify = async () => void ((await digestOf(hasher)) === value || refuse(`${algorithm} checksum`));
    return { hasher, checksum: { algorithm, value }, verify };
  }
  return md5 && parts ? multipartCheck(client, object, md5, parts, signal) : undefined;
}
