import { SizeMismatchError, type StagedBlob } from '../../../platform/blobs/index.js';
import { requireStorage, requireUploadSize, uploadLimitOf } from '../../core/plans/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { parseKey, requireAllowedName, requireAllowedSize, stageUpload } from '../../library/files/index.js';
import { SourceError } from '../fetching/index.js';
import type { Content } from './sources/source.js';

export interface Admission {
  /** Refuses a size that the plan or the bucket has no room for. */
  requireRoom(size: number): void;
  maxSize: number;
}

/** Refuses what it can of a file before its bytes are read. */
export async function admit(services: Services, bucket: BucketRow, key: string, size = 0): Promise<Admission> {
  const workspace = await getWorkspace(services.db.read, bucket.workspace_id);
  const requireRoom = (bytes: number) => {
    requireUploadSize(services, workspace, bytes);
    requireAllowedSize(bucket, bytes);
    requireStorage(services, workspace, bytes);
  };
  requireAllowedName(bucket, parseKey(key).name);
  requireRoom(size);
  return { requireRoom, maxSize: uploadLimitOf(services, workspace) };
}

/** Streams a file into the store and verifies it. It stops at the first byte beyond a limit. */
export async function download(
  services: Services,
  workspaceId: string,
  { bytes, size, verify }: Content,
  { requireRoom, maxSize }: Admission,
  onReceived: (total: number) => void,
): Promise<StagedBlob> {
  async function* watched(): AsyncIterable<Buffer> {
    let received = 0;
    for await (const chunk of bytes) {
      received += chunk.length;
      if (size === undefined) requireRoom(received);
      yield chunk;
      onReceived(received);
    }
  }
  const blob = await stageUpload(services, workspaceId, watched(), size === undefined ? { maxSize } : { size }).catch(
    (error) => {
      throw error instanceof SizeMismatchError ? new SourceError(error.message, true) : error;
    },
  );
  try {
    await verify?.(blob);
    return blob;
  } catch (error) {
    await services.blobs.discard(blob);
    throw error;
  }
}
