import type { Api } from '../api.js';
import { paginate } from '../paging.js';
import type { CallOptions, Query } from '../routes.js';

export function trash(api: Api) {
  const list = api.query('GET /api/trash');
  return {
    list,
    /** Everything in the trash, read a page at a time. */
    iterate: (query?: Omit<Query<'GET /api/trash'>, 'cursor'>, options?: CallOptions) =>
      paginate((cursor) => list({ ...query, cursor }, options)),
    restore: api.query('POST /api/trash/{asset_id}/restore'),
    delete: api.queryInOptions('DELETE /api/trash/{asset_id}'),
    listFolders: api.query('GET /api/trash/folders'),
    restoreFolder: api.query('POST /api/trash/folders/{folder_id}/restore'),
    deleteFolder: api.query('DELETE /api/trash/folders/{folder_id}'),
    empty: api.query('DELETE /api/trash'),
  };
}
