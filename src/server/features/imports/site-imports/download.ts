import { lookup } from 'mime-types';
import type { StagedBlob } from '../../../platform/blobs/index.js';
import { unknownType } from '../../../platform/file-types/index.js';
import { requireStorage, requireUploadSize, uploadLimitOf } from '../../core/plans/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { requireAllowedName, requireAllowedSize, stageUpload } from '../../library/files/index.js';
import { problemWithFile } from './crawl/check-media.js';
import { fetchFromSite, sizeOf } from './fetch-from-site.js';
import { keyOnSite } from './file-key.js';
import { SiteError } from './time-limit.js';

interface Download {
  blob: StagedBlob;
  key: string;
  declaredType: string;
}

/** Streams a file into the store. It stops at the first byte beyond a limit, or after a minute of silence. */
export async function download(
  services: Services,
  { url, siteHost, bucket }: { url: string; siteHost: string; bucket: BucketRow },
  signal: AbortSignal,
): Promise<Download> {
  const workspace = await getWorkspace(services.db.read, bucket.workspace_id);
  const requireRoom = (size: number) => {
    requireUploadSize(services, workspace, size);
    requireAllowedSize(bucket, size);
    requireStorage(services, workspace, size);
  };
  const request = { signal, seconds: 60, maxBytes: Number.POSITIVE_INFINITY };
  return fetchFromSite(services, url, request, async (response, renew) => {
    const problem = problemWithFile(response);
    if (problem) throw new SiteError(problem);
    const key = keyOnSite(url, siteHost, response);
    const size = sizeOf(response);
    requireAllowedName(bucket, key);
    requireRoom(size ?? 0);
    async function* watched(): AsyncIterable<Buffer> {
      let received = 0;
      for await (const chunk of response.body()) {
        received += chunk.length;
        requireRoom(received);
        yield chunk;
        renew();
      }
      if (received === 0) throw new SiteError('The file is empty');
    }
    const extent = size === null ? { maxSize: uploadLimitOf(services, workspace) } : { size };
    const blob = await stageUpload(services, workspace.id, watched(), extent);
    // Web servers label files carelessly, so the name says what the bytes should be.
    return { blob, key, declaredType: lookup(key) || unknownType };
  });
}
