import type { ServerResponse } from 'node:http';
import { addAbortSignal, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { dispositionFor } from '../../../http/disposition.js';
import { ApiError, fail } from '../../../http/errors.js';
import type { BlobRef } from '../../../platform/blobs/index.js';
import { errorCode } from '../../../platform/errors.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { sanitizedPdfOf } from '../../library/files/index.js';
import { countActivity } from './activity.js';
import { archiveNamer } from './archive-names.js';
import { type Item, listShownItems } from './queries.js';
import { inertHeaders } from './send-item.js';
import type { CollectionRow } from './tables.js';

async function publicBlobOf(services: Services, item: Item): Promise<BlobRef> {
  if (item.mime !== 'application/pdf' || !bucketSettingsOf({ settings: item.bucket_settings }).pdf_sanitize_enabled) {
    return { id: item.blob_id, size: item.byte_size, sha256: item.sha256, wrapped_key: item.wrapped_key };
  }
  return sanitizedPdfOf(services, item.revision_id).catch((error) => {
    if (!(error instanceof ApiError) || error.code !== 'pdf_sanitize_failed') throw error;
    return fail(422, { code: error.code, message: `${item.name}: ${error.message}` });
  });
}

/** Stored rather than deflated: most files are compressed already, and so the length is known before the first byte. */
async function pack(services: Services, items: Item[], signal: AbortSignal) {
  const zip = new (await import('yazl')).ZipFile();
  const output = zip.outputStream as Readable;
  const blobs: BlobRef[] = [];
  for (const item of items) blobs.push(await publicBlobOf(services, item));
  const nameFor = archiveNamer();
  const abandon = (error: Error) => output.destroy(error);
  zip.on('error', abandon);
  for (const [index, { filename, name, revised_at }] of items.entries()) {
    const blob = blobs[index] as BlobRef;
    const entry = { size: blob.size, mtime: new Date(revised_at), compress: false };
    zip.addReadStreamLazy(nameFor(filename ?? name), entry, (take) =>
      take(null, addAbortSignal(signal, services.blobs.stream(blob)).on('error', abandon)),
    );
  }
  const length = await new Promise<number>((resolve) => zip.end(undefined, resolve as () => void));
  return { output, length };
}

/** Packs the shown items while they download, one open file at a time. */
export async function sendArchive(services: Services, response: ServerResponse, collection: CollectionRow) {
  const items = await listShownItems(services.db.read, collection.id);
  const ended = new AbortController();
  const { output, length } = await pack(services, items, ended.signal);
  // A file may fail before the pipeline listens, which then finds the stream broken.
  output.on('error', () => ended.abort());
  try {
    const isGetOrHead = response.req.method === 'GET';
    if (isGetOrHead && items.length > 0) await countActivity(services, collection.id, { downloads: items.length });
    if (output.errored) throw output.errored;
    response.writeHead(200, {
      'Content-Type': 'application/zip',
      'Content-Length': length,
      'Content-Disposition': dispositionFor('attachment', `${collection.name}.zip`),
      ...inertHeaders,
    });
    if (!isGetOrHead) return void response.end();
    const sending = pipeline(output, response);
    output.on('data', (chunk: Buffer) => deliveryMeter(services).add(collection.workspace_id, chunk.length));
    await sending;
  } catch (error) {
    // A visitor who leaves is no fault of the server's.
    if (errorCode(error) !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  } finally {
    ended.abort();
  }
}
