import { keepPreviousData } from '@tanstack/react-query';
import { useState } from 'react';
import type { AnalyticsRange, SeriesPoint } from '../../contract/analytics.js';
import { barsOf, ranges } from '../analytics/series.js';
import { SourcesTable } from '../analytics/sources-table.js';
import { type FileTabProps, useApi } from '../app/index.js';
import { BarChart, Card, formatBytes, formatNumber, Loaded, Section, Segmented, Stat } from '../ui/index.js';

function Totals({ points }: { points: SeriesPoint[] }) {
  const total = (figure: 'requests' | 'bandwidthBytes' | 'errors') =>
    points.reduce((sum, point) => sum + point[figure], 0);
  return (
    <div className="grid grid-cols-2 gap-3 sm:grid-cols-3 max-sm:*:first:col-span-2">
      <Stat label="Requests" value={formatNumber(total('requests'))} />
      <Stat label="Delivered" value={formatBytes(total('bandwidthBytes'))} />
      <Stat label="Refused or failed" value={formatNumber(total('errors'))} />
    </div>
  );
}

export default function TrafficTab({ file: { objectAssetId: assetId } }: FileTabProps) {
  const [range, setRange] = useState<AnalyticsRange>('7d');
  const tuning = { placeholderData: keepPreviousData, refetchInterval: 30_000 };
  const series = useApi('GET /api/analytics/series', { query: { range, assetId } }, tuning);
  const sources = useApi('GET /api/analytics/sources', { query: { range, assetId, limit: 25 } }, tuning);
  return (
    <div className="flex flex-col gap-6">
      <Section
        title="Traffic"
        description="Requests to this file’s links. Previews here are not counted."
        actions={<Segmented label="Period" value={range} options={ranges} onChange={setRange} />}
      >
        <Loaded query={series}>
          {({ points, interval }) => (
            <>
              <Totals points={points} />
              <Card>
                <BarChart label={`Requests by ${interval}`} bars={barsOf({ points, interval }, 'requests')} />
              </Card>
            </>
          )}
        </Loaded>
      </Section>
      <Section title="Sources">
        <Loaded query={sources}>
          {({ items }) => <SourcesTable sources={items} emptyTitle="Nobody has fetched it in this period" />}
        </Loaded>
      </Section>
    </div>
  );
}
