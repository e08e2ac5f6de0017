import { LRUCache } from 'lru-cache';
import { ApiError } from '../../../http/errors.js';
import { minute } from '../../../platform/clock.js';
import { PdfError, sanitizePdf } from '../../../platform/pdf/index.js';
import { perServer, type Services } from '../../feature.js';
import { obtainRendition, type Rendition } from './obtain.js';
import { blobOf, type Original } from './recipe.js';

/** A file that cannot be sanitised must not cost a process for every visitor. */
const failureLife = 10 * minute;

/** By revision id. */
const failures = perServer(() => new LRUCache<string, { error: ApiError; until: number }>({ max: 1000 }));

/** The copy that `pdf_sanitize_enabled` serves, made on first use. 422 if there can be none; 503 when too many wait. */
export function sanitizedPdfOf(services: Services, original: Original): Promise<Rendition> {
  const { blobs, settings, clock } = services;
  return obtainRendition(services, original, {
    kind: 'sanitized-pdf',
    key: 'sanitized-pdf',
    async produce(stage) {
      const failure = failures(services).get(original.revision_id);
      if (failure && failure.until > clock.now()) throw failure.error;
      const pdf = { size: original.size, open: () => blobs.stream(blobOf(original)) };
      const bytes = await sanitizePdf(settings.dataDir, pdf).catch((error) => refuse(services, original, error));
      return { blob: await stage([bytes], bytes.length), mime: 'application/pdf' };
    },
  });
}

function refuse(services: Services, { revision_id }: Original, cause: unknown): never {
  if (!(cause instanceof PdfError)) throw cause;
  if (cause.kind === 'busy') throw new ApiError(503, cause.message, { 'Retry-After': '5' });
  const error = new ApiError(422, {
    code: 'pdf_sanitize_failed',
    message: `This PDF cannot be sanitised. ${cause.message}`,
  });
  failures(services).set(revision_id, { error, until: services.clock.now() + failureLife });
  throw error;
}
