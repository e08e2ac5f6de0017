import type { SiteScanDetail } from '../../contract/site-imports.js';
import type { Api } from '../api.js';
import { pollUntil, type WaitOptions } from '../poll.js';

export function siteImports(api: Api) {
  const get = api.plain('GET /api/migration-scans/{scan_id}');
  return {
    scan: api.body('POST /api/migration-scans'),
    list: api.plain('GET /api/migration-scans'),
    get,
    /** Resolves once the scan or its import has ended, as `complete`, `failed` or `cancelled`. */
    wait: (id: string, options?: WaitOptions<SiteScanDetail>) =>
      pollUntil(
        (call) => get(id, call),
        ({ status }) => !['queued', 'running', 'importing'].includes(status),
        options,
      ),
    cancel: api.plain('POST /api/migration-scans/{scan_id}/cancel'),
    import: api.body('POST /api/migration-scans/{scan_id}/import'),
    /** Gives the `Response`: read it with `text()` or `json()`. */
    map: api.query('GET /api/migration-scans/{scan_id}/map', { raw: true }),
    mapNotes: api.query('GET /api/migration-scans/{scan_id}/map/notes'),
  };
}
