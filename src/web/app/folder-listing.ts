import type { FolderListing } from '../../contract/files.js';
import type { Query } from '../../sdk/index.js';
import { client } from './session.js';

export const listFolder = (
  bucketId: string,
  query: Omit<Query<'GET /api/assets/{bucket_id}/objects'>, 'rev_only'>,
  signal?: AbortSignal,
) =>
  client.request('GET /api/assets/{bucket_id}/objects', {
    params: { bucket_id: bucketId },
    query,
    signal,
  }) as Promise<FolderListing>;
