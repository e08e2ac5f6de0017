import { addAbortSignal, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { dispositionFor } from '../../http/disposition.js';
import { ApiError, fail } from '../../http/errors.js';
import type { Mount } from '../../http/route.js';
import type { Services } from '../feature.js';
import { mimeOf, outputNameOf } from './present.js';
import { findJob } from './queries.js';

const prefix = '/conversions/';

/** Several results as one archive, which is packed while it downloads and so never stored. */
interface Bundle {
  format: 'zip' | 'tar.gz';
  ids: string[];
  expiresAt: number;
}

interface Member {
  name: string;
  size: number;
  mtime: Date;
  open(): Readable;
}

export function bundleUrlFor({ settings, secrets }: Services, bundle: Bundle): string {
  const claim = Buffer.from(JSON.stringify(bundle)).toString('base64url');
  return `${settings.deliveryUrl}${prefix}${claim}.${secrets.sign('conversion-bundle', claim)}`;
}

async function membersOf({ db, blobs }: Services, ids: string[], signal: AbortSignal): Promise<Member[]> {
  const members: Member[] = [];
  for (const id of ids) {
    const job = await findJob(db.read, id);
    const blob = job?.output_blob_id ? await blobs.find(db.read, job.output_blob_id) : undefined;
    if (!job || !blob) fail(410, 'A conversion in this archive has expired');
    const ending = `.${job.output_format}`;
    // Windows takes a colon for a drive and a backslash for a folder, and tells no capitals apart.
    const stem = outputNameOf(job).slice(0, -ending.length).replace(/[:\\]/g, '_');
    let name = stem + ending;
    const isTaken = () => members.some((member) => member.name.toLowerCase() === name.toLowerCase());
    for (let copy = 2; isTaken(); copy++) name = `${stem}-${copy}${ending}`;
    const open = () => addAbortSignal(signal, blobs.stream(blob));
    members.push({ name, size: blob.size, mtime: new Date(job.created_at), open });
  }
  return members;
}

async function asZip(members: Member[]): Promise<Readable> {
  const zip = new (await import('yazl')).ZipFile();
  const output = zip.outputStream as Readable;
  const abandon = (error: Error) => output.destroy(error);
  for (const { name, size, mtime, open } of members) {
    zip.addReadStreamLazy(name, { size, mtime }, (take) => take(null, open().on('error', abandon)));
  }
  zip.on('error', abandon).end();
  return output;
}

async function asTarGz(members: Member[]): Promise<Readable> {
  const tar = (await import('tar-stream')).pack();
  const gzip = createGzip();
  async function fill(): Promise<void> {
    for (const { name, size, mtime, open } of members) await pipeline(open(), tar.entry({ name, size, mtime }));
    tar.finalize();
  }
  Promise.all([fill(), pipeline(tar, gzip)]).catch((error) => gzip.destroy(error));
  return gzip;
}

export const serveBundles = (services: Services): Mount => ({
  origin: 'delivery',
  prefix,
  async handle(request, response) {
    if (request.method !== 'GET') throw new ApiError(405, 'Method Not Allowed', { Allow: 'GET' });
    const [claim = '', signature = ''] = (request.url ?? '').slice(prefix.length).split(/[.?]/);
    if (!services.secrets.verify('conversion-bundle', claim, signature)) fail(403, 'The link is not valid');
    const { format, ids, expiresAt }: Bundle = JSON.parse(Buffer.from(claim, 'base64url').toString());
    if (expiresAt <= services.clock.now()) fail(403, 'The link has expired');
    const ended = new AbortController();
    const members = await membersOf(services, ids, ended.signal);
    const archive = await (format === 'zip' ? asZip : asTarGz)(members);
    response.writeHead(200, {
      'Content-Type': mimeOf(format),
      'Content-Disposition': dispositionFor('attachment', `conversions.${format}`),
      'Cache-Control': 'private, no-store',
      'X-Content-Type-Options': 'nosniff',
      'Access-Control-Allow-Origin': '*',
    });
    await pipeline(archive, response).finally(() => ended.abort());
  },
});
