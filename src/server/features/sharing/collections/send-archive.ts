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
import { enforcedPreset, representRevision } from '../../links/delivery/index.js';
import { countActivity } from './activity.js';
import { archiveNamer } from './archive-names.js';
import { type Item, listShownItems } from './queries.js';
import { inertHeaders } from './send-item.js';
import type { CollectionRow } from './tables.js';

interface Entry {
  blob: BlobRef;
  filename: string;
}

/** What the item's own download would give. One that cannot be made refuses the whole archive, by name. */
async function entryOf(services: Services, item: Item, client: string): Promise<Entry> {
  const settings = bucketSettingsOf({ settings: item.bucket_settings });
  if (!enforcedPreset(item, settings) && !(item.mime === 'application/pdf' && settings.pdf_sanitize_enabled)) {
    const blob = { id: item.blob_id, size: item.byte_size, sha256: item.sha256, wrapped_key: item.wrapped_key };
    return { blob, filename: item.filename ?? item.name };
  }
  const claim = { assetId: item.file_id, version: item.number, audience: 'public', download: true } as const;
  return representRevision(services, claim, client).catch((error) => {
    if (!(error instanceof ApiError) || error.status >= 500) throw error;
    const message = `${item.name}: ${error.message}`;
    return fail(422, error.code ? { code: error.code, message } : message);
  });
}

/** Stored rather than deflated: most files are compressed already, and so the length is known before the first byte. */
async function pack(services: Services, items: Item[], client: string, signal: AbortSignal) {
  const zip = new (await import('yazl')).ZipFile();
  const output = zip.outputStream as Readable;
  const entries: Entry[] = [];
  for (const item of items) entries.push(await entryOf(services, item, client));
  const nameFor = archiveNamer();
  const abandon = (error: Error) => output.destroy(error);
  zip.on('error', abandon);
  for (const [index, { revised_at }] of items.entries()) {
    const { blob, filename } = entries[index] as Entry;
    const entry = { size: blob.size, mtime: new Date(revised_at), compress: false };
    zip.addReadStreamLazy(nameFor(filename), entry, (take) =>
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
  const { output, length } = await pack(services, items, services.clients.subjectOf(response.req), ended.signal);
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
