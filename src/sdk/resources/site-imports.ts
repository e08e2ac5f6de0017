import type { SiteScanDetail } from '../../contract/site-imports.js';
import type { Api } from '../api.js';
import { sleep } from '../retry.js';
import type { CallOptions } from '../routes.js';

type WaitOptions = CallOptions & { onProgress?(scan: SiteScanDetail): void };

async function wait(api: Api, id: string, { onProgress, ...call }: WaitOptions = {}): Promise<SiteScanDetail> {
  for (let pause = 250; ; pause = Math.min(pause * 1.5, 3000)) {
    const scan = await api.request('GET /api/migration-scans/{scan_id}', { ...call, params: { scan_id: id } });
    onProgress?.(scan);
    if (!['queued', 'running', 'importing'].includes(scan.status)) return scan;
    await sleep(pause, call.signal);
  }
}

export const siteImports = (api: Api) => ({
  scan: api.body('POST /api/migration-scans'),
  list: api.plain('GET /api/migration-scans'),
  get: api.plain('GET /api/migration-scans/{scan_id}'),
  /** Resolves once the scan or its import has ended, as `complete`, `failed` or `cancelled`. */
  wait: (id: string, options?: WaitOptions) => wait(api, id, options),
  cancel: api.plain('POST /api/migration-scans/{scan_id}/cancel'),
  import: api.body('POST /api/migration-scans/{scan_id}/import'),
  /** Gives the `Response`: read it with `text()` or `json()`. */
  map: api.query('GET /api/migration-scans/{scan_id}/map', { raw: true }),
});
