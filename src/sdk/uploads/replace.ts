import type { Api } from '../api.js';
import { UploadError } from '../errors.js';
import { linkFromUploadUrl } from '../links.js';
import { sleep } from '../retry.js';
import type { CallOptions } from '../routes.js';
import { emptyFile } from './check-file.js';
import { openSource, type UploadSource } from './source.js';
import { abandon, transferBytes } from './transfer.js';
import type { TransferOptions, UploadedFile } from './types.js';

/** An asset id, or a key in a bucket, where the file is created if there is none. */
export type ReplaceTarget = string | { bucketId: string; key: string };

export interface ReplaceOptions extends TransferOptions {
  /** The name that downloads of this revision get. The key stays as it is. */
  filename?: string;
  contentType?: string;
  /** Replace only if the current revision has this ETag; otherwise the server answers 412. */
  ifMatch?: string;
}

const stat = (api: Api, assetId: string, v: number | undefined, call: CallOptions) =>
  api.request('GET /api/assets/object/{asset_id}/stat', { params: { asset_id: assetId }, query: { v }, ...call });

export async function replace(
  api: Api,
  target: ReplaceTarget,
  given: UploadSource,
  { onProgress, filename, contentType, ifMatch, ...call }: ReplaceOptions = {},
): Promise<UploadedFile> {
  const source = await openSource(given, call.signal);
  const { size } = source;
  try {
    if (size === 0) throw emptyFile();
    const { bucketId, key } = typeof target === 'string' ? await stat(api, target, undefined, call) : target;
    const to = await api.request('POST /api/assets/{bucket_id}/objects/upload-temp', {
      params: { bucket_id: bucketId },
      query: { size, content_type: contentType ?? source.contentType },
      ...call,
    });
    let committed: { assetId: string; version: number };
    try {
      const onSent = (sentBytes: number) => onProgress?.({ sentBytes, totalBytes: size });
      await transferBytes(api.options, { source, to, onSent, ...call });
      const query = { upload_temp_key: to.tempKey, original_filename: filename };
      const headers = ifMatch ? { 'If-Match': /^\w+$/.test(ifMatch) ? `"${ifMatch}"` : ifMatch } : undefined;
      committed = await commit(api, target, query, { ...call, headers });
    } catch (error) {
      await abandon(api.options, to);
      throw error;
    }
    await waitForScan(api, committed, call);
    return { ...committed, key, size, url: linkFromUploadUrl(to.uploadUrl, committed.assetId) };
  } finally {
    await source.close?.();
  }
}

async function commit(api: Api, target: ReplaceTarget, query: { upload_temp_key: string }, call: CallOptions) {
  if (typeof target === 'string') {
    const params = { asset_id: target };
    return {
      assetId: target,
      ...(await api.request('POST /api/assets/{asset_id}/commit', { params, query, ...call })),
    };
  }
  const { objectAssetId, version } = await api.request('POST /api/assets/{bucket_id}/objects/replace', {
    params: { bucket_id: target.bucketId },
    query: { ...query, key: target.key },
    ...call,
  });
  return { assetId: objectAssetId, version };
}

async function waitForScan(api: Api, { assetId, version }: { assetId: string; version: number }, call: CallOptions) {
  for (let pause = 100; ; pause = Math.min(1000, pause * 2)) {
    const { scanStatus, scanDetails } = await stat(api, assetId, version, call);
    if (scanStatus === 'infected') throw new UploadError('malware_detected', `Malware detected: ${scanDetails}`);
    if (scanStatus === 'error') throw new UploadError('scan_error', `The scan failed: ${scanDetails}`);
    if (scanStatus !== 'pending') return;
    await sleep(pause, call.signal);
  }
}
