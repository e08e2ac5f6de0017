import type { ServerResponse } from 'node:http';
import { addAbortSignal, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { dispositionFor } from '../../../http/disposition.js';
import type { BlobRef } from '../../../platform/blobs/index.js';
import { errorCode } from '../../../platform/errors.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';

/** An archive of up to this many files is listed before its first byte, and so can state its length. */
const filesAhead = 5000;

/** For users' bytes on the base origin, where the dashboard keeps its session. */
export const inertHeaders = {
  'Content-Security-Policy': 'sandbox',
  'X-Content-Type-Options': 'nosniff',
  'X-Robots-Tag': 'noindex',
  'Cache-Control': 'private, no-store',
};

export interface ZipEntry {
  /** Safe and unique, as `archiveNamer` makes names. */
  path: string;
  modifiedAt: number;
  content: BlobRef | Buffer;
}

export interface Zip {
  /** Without `.zip`. */
  name: string;
  /** Whose delivery allowance the bytes count against. */
  workspaceId: string;
  entries: AsyncIterator<ZipEntry>;
  /** Runs before a GET is answered, once it is known that the archive can be begun. */
  onBegin?(): Promise<void>;
}

/** Stored rather than deflated: most files are compressed already, and so the length can be known beforehand. */
async function pack({ blobs }: Services, entries: AsyncIterator<ZipEntry>, signal: AbortSignal) {
  const zip = new (await import('yazl')).ZipFile();
  const output = zip.outputStream as Readable;
  const abandon = (error: Error) => output.destroy(error);
  zip.on('error', abandon);
  let hasMore = true;

  /** Each file that is opened queues one more, so the list is read only as fast as the visitor downloads. */
  async function topUp(): Promise<void> {
    if (!hasMore) return;
    const next = await entries.next();
    hasMore = !next.done;
    if (next.done) zip.end();
    else add(next.value);
  }
  function add({ path, modifiedAt, content }: ZipEntry): void {
    const size = Buffer.isBuffer(content) ? content.length : content.size;
    const open = () => (Buffer.isBuffer(content) ? Readable.from([content]) : blobs.stream(content));
    zip.addReadStreamLazy(path, { size, mtime: new Date(modifiedAt), compress: false }, (take) => {
      topUp()
        .then(() => take(null, addAbortSignal(signal, open()).on('error', abandon)))
        .catch(abandon);
    });
  }

  const first: ZipEntry[] = [];
  while (hasMore && first.length <= filesAhead) {
    const next = await entries.next();
    if (next.done) hasMore = false;
    else first.push(next.value);
  }
  const isListed = !hasMore;
  for (const entry of first) add(entry);
  const length = isListed ? await new Promise<number>((resolve) => zip.end(undefined, resolve as () => void)) : null;
  return { output, length };
}

/** Packs files while they download, with one open at a time. */
export async function sendZip(services: Services, response: ServerResponse, zip: Zip): Promise<void> {
  const ended = new AbortController();
  const { output, length } = await pack(services, zip.entries, ended.signal);
  // A file may fail before the pipeline listens, which then finds the stream broken.
  output.on('error', () => ended.abort());
  try {
    const isGet = response.req.method === 'GET';
    if (isGet) await zip.onBegin?.();
    if (output.errored) throw output.errored;
    response.writeHead(200, {
      'Content-Type': 'application/zip',
      ...(length !== null && { 'Content-Length': length }),
      'Content-Disposition': dispositionFor('attachment', `${zip.name}.zip`),
      ...inertHeaders,
    });
    if (!isGet) return void response.end();
    const sending = pipeline(output, response);
    output.on('data', (chunk: Buffer) => deliveryMeter(services).add(zip.workspaceId, chunk.length));
    await sending;
  } catch (error) {
    // A visitor who leaves is no fault of the server's.
    if (errorCode(error) !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  } finally {
    ended.abort();
  }
}
