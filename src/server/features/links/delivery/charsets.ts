import { LRUCache } from 'lru-cache';
import type { BlobRef } from '../../../platform/blobs/index.js';
import { charsetOf, isTextual } from '../../../platform/file-types/index.js';
import { MiB } from '../../../platform/sizes.js';
import { perServer, type Services } from '../../feature.js';

const sampleLength = MiB;

/** By blob id. Blobs never change. */
const knownCharsets = perServer(() => new LRUCache<string, { charset: string | null }>({ max: 10_000 }));

/** The charset to serve text with, judged by its first mebibyte. XML states its own. */
export async function charsetFor(services: Services, blob: BlobRef, mime: string): Promise<string | null> {
  if (!isTextual(mime) || mime.endsWith('xml')) return null;
  const known = knownCharsets(services).get(blob.id);
  if (known) return known.charset;
  const { blobs } = services;
  const sample = await (blobs.cache.get(blob) ??
    blobs.readAll(blob, { start: 0, end: Math.min(blob.size, sampleLength) - 1 }));
  const charset = charsetOf(sample, sample.length === blob.size);
  knownCharsets(services).set(blob.id, { charset });
  return charset;
}
