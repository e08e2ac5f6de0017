import type { SourceKind, TrafficSource } from '../../../../contract/analytics.js';
import { total } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { percent, type Window } from './windows.js';

export async function reportSources(
  { db }: Services,
  { workspaceId, span, start }: Window,
  assetId: string | undefined,
  limit: number,
): Promise<{ totalRequests: number; sourceCount: number; items: TrafficSource[] }> {
  const inWindow = db.read
    .selectFrom('traffic_sources')
    .where('workspace_id', '=', workspaceId)
    .where('span', '=', span)
    .where('starts_at', '>=', start);
  const rows = await db.report(
    (assetId ? inWindow.where('asset_id', '=', assetId) : inWindow)
      .select((eb) => [
        'source',
        total('requests').as('requests'),
        total('bytes').as('bytes'),
        eb.fn.count<number>('asset_id').distinct().as('files'),
      ])
      .groupBy('source')
      .orderBy(total('requests'), 'desc')
      .orderBy('source'),
  );
  const totalRequests = rows.reduce((sum, row) => sum + row.requests, 0);
  const items = rows.slice(0, limit).map(({ source, requests, bytes, files }) => ({
    source: source.slice(source.indexOf(':') + 1),
    kind: source.slice(0, source.indexOf(':')) as SourceKind,
    requests,
    bandwidthBytes: bytes,
    files,
    share: percent(requests, totalRequests),
  }));
  return { totalRequests, sourceCount: rows.length, items };
}
