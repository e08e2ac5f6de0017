import type { Reader } from '../../../platform/db/index.js';
import { getBucket, requireOwn } from '../../library/buckets/index.js';
import { findFile } from '../../library/files/index.js';

export interface Asset {
  id: string;
  name: string;
  kind: 'file' | 'bucket';
}

/** The file or the bucket that an asset id names. */
export async function getAsset(db: Reader, workspaceId: string, assetId: string): Promise<Asset> {
  const file = await findFile(db, assetId);
  const { id, name } = file
    ? requireOwn(file, workspaceId)
    : await getBucket(db, workspaceId, assetId, 'Asset not found');
  return { id, name, kind: file ? 'file' : 'bucket' };
}
