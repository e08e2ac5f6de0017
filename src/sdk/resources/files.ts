import type { FolderListing } from '../../contract/files.js';
import type { Api } from '../api.js';
import { paginate } from '../paging.js';
import type { CallOptions, Query } from '../routes.js';

type FolderQuery = Omit<Query<'GET /api/assets/{bucket_id}/objects'>, 'rev_only'>;
type ListFolder = (bucketId: string, query?: FolderQuery, options?: CallOptions) => Promise<FolderListing>;

export function files(api: Api) {
  // Only `rev_only` gives the short answer, and `folders.revision` is the method for that.
  const list = api.query('GET /api/assets/{bucket_id}/objects') as ListFolder;
  const listAll = api.query('GET /api/assets/objects');
  return {
    list,
    listAll,
    /** Every file directly in a folder, read a page at a time. */
    iterate: (bucketId: string, query?: Omit<FolderQuery, 'cursor'>, options?: CallOptions) =>
      paginate((cursor) => list(bucketId, { limit: 1000, ...query, cursor }, options)),
    /** Every file of the workspace, at any depth, read a page at a time. */
    iterateAll: (query?: Omit<Query<'GET /api/assets/objects'>, 'cursor' | 'includeFolders'>, options?: CallOptions) =>
      paginate((cursor) => listAll({ ...query, cursor }, options)),
    stat: api.query('GET /api/assets/object/{asset_id}/stat'),
    statKey: api.query('GET /api/assets/{bucket_id}/objects/stat'),
    search: api.query('GET /api/assets/_search'),
    preview: api.query('GET /api/assets/object/{asset_id}/preview'),
    copy: api.body('POST /api/assets/object/{asset_id}/copy'),
    rename: api.query('POST /api/assets/{bucket_id}/objects/rename'),
    setVisibility: api.query('POST /api/assets/{bucket_id}/objects/visibility'),
    delete: api.query('DELETE /api/assets/{bucket_id}/objects'),
    update: api.body('PATCH /api/assets/object/{asset_id}'),
    trash: api.plain('DELETE /api/assets/object/{asset_id}'),
    purgeVariants: api.plain('POST /api/assets/{asset_id}/purge'),
    getFocalPoint: api.plain('GET /api/platform/assets/{asset_id}/focal-point'),
    setFocalPoint: api.body('PUT /api/platform/assets/{asset_id}/focal-point'),
    clearFocalPoint: api.plain('DELETE /api/platform/assets/{asset_id}/focal-point'),
  };
}
