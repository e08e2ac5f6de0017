import { keepPreviousData } from '@tanstack/react-query';
import { Radar } from 'lucide-react';
import { useState } from 'react';
import type { AnalyticsRange, SeriesPoint, TrafficSource } from '../../contract/analytics.js';
import { parseTimestamp } from '../../sdk/index.js';
import { type FileTabProps, useApi } from '../app/index.js';
import {
  BarChart,
  Card,
  type Column,
  EmptyState,
  formatBytes,
  formatNumber,
  Loaded,
  Progress,
  Section,
  Segmented,
  Stat,
  Table,
} from '../ui/index.js';

const ranges = [
  { value: '24h', label: '24 hours' },
  { value: '7d', label: '7 days' },
  { value: '30d', label: '30 days' },
] as const;

const pointNames = {
  hour: new Intl.DateTimeFormat(undefined, { weekday: 'short', hour: 'numeric', minute: '2-digit' }),
  // Days are counted in UTC, and would be named after the day before in the Americas.
  day: new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' }),
};

const columns: Column<TrafficSource>[] = [
  {
    header: 'Source',
    cell: ({ source, kind }) => (
      <span className="font-medium wrap-anywhere">{kind === 'direct' ? 'Direct' : source}</span>
    ),
  },
  {
    header: 'Share',
    wideOnly: true,
    cell: ({ source, share }) => (
      <div className="w-48">
        <Progress label={`Share of ${source}`} value={share / 100} />
      </div>
    ),
  },
  { header: 'Requests', align: 'right', cell: ({ requests }) => formatNumber(requests) },
  { header: 'Delivered', align: 'right', cell: ({ bandwidthBytes }) => formatBytes(bandwidthBytes) },
];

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
                <BarChart
                  label={`Requests by ${interval}`}
                  bars={points.map(({ at, requests }) => ({
                    label: pointNames[interval].format(parseTimestamp(at)),
                    value: requests,
                  }))}
                />
              </Card>
            </>
          )}
        </Loaded>
      </Section>
      <Section title="Sources">
        <Loaded query={sources}>
          {({ items }) => (
            <Table
              label="Sources"
              rows={items}
              rowKey={({ kind, source }) => `${kind} ${source}`}
              columns={columns}
              empty={
                <EmptyState icon={Radar} title="Nobody has fetched it in this period">
                  Add ?ref=newsletter or any other tag to a link, and it is counted here under that name.
                </EmptyState>
              }
            />
          )}
        </Loaded>
      </Section>
    </div>
  );
}
