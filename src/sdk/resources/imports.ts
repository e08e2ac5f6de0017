import { isImportOpen } from '../../contract/import-terms.js';
import type { Import } from '../../contract/imports.js';
import type { Api } from '../api.js';
import { paginate } from '../paging.js';
import { pollUntil, type WaitOptions } from '../poll.js';
import type { CallOptions, Query } from '../routes.js';

export function imports(api: Api) {
  const get = api.plain('GET /api/imports/{import_id}');
  const listFiles = api.query('GET /api/imports/{import_id}/files');
  return {
    create: api.body('POST /api/imports'),
    list: api.plain('GET /api/imports'),
    get,
    /** Resolves once the import has ended, however it did. */
    wait: (id: string, options?: WaitOptions<Import>) =>
      pollUntil(
        (call) => get(id, call),
        (run) => !isImportOpen(run),
        options,
      ),
    listFiles,
    /** Every file of an import, read a page at a time. */
    iterateFiles: (id: string, query?: Omit<Query<typeof listFiles.route>, 'cursor'>, options?: CallOptions) =>
      paginate((cursor) => listFiles(id, { limit: 1000, ...query, cursor }, options)),
    cancel: api.plain('POST /api/imports/{import_id}/cancel'),
    retry: api.body('POST /api/imports/{import_id}/retry'),
    /** Gives the `Response`: read it with `text()` or `json()`. */
    map: api.query('GET /api/imports/{import_id}/map', { raw: true }),
    mapNotes: api.query('GET /api/imports/{import_id}/map/notes'),
  };
}
