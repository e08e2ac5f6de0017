import { keepPreviousData } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { useState } from 'react';
import { useSearchParams } from 'react-router';
import type { AnalyticsSummary, TopFile } from '../../contract/analytics.js';
import { useApi } from '../app/index.js';
import {
  BarChart,
  Card,
  type Column,
  EmptyState,
  formatBytes,
  formatNumber,
  Loaded,
  Notice,
  plural,
  Section,
  Segmented,
  Stat,
  Table,
} from '../ui/index.js';
import { FileLink } from './file-link.js';
import { barsOf, type Metric, ranges } from './series.js';
import { SourcesTable } from './sources-table.js';

const figures = [
  { value: 'requests', label: 'Requests' },
  { value: 'bandwidthBytes', label: 'Delivered' },
  { value: 'errors', label: 'Errors' },
] as const;

const columns: Column<TopFile>[] = [
  {
    header: 'File',
    cell: (file) =>
      file.bucketId ? <FileLink {...file} tab="traffic" /> : <span className="text-muted">{file.name}</span>,
  },
  { header: 'Errors', align: 'right', wideOnly: true, cell: ({ errors }) => formatNumber(errors) },
  { header: 'Requests', align: 'right', cell: ({ requests }) => formatNumber(requests) },
  { header: 'Delivered', align: 'right', cell: ({ bandwidthBytes }) => formatBytes(bandwidthBytes) },
];

function Totals({ summary }: { summary: AnalyticsSummary }) {
  const { requests, bandwidthBytes, errors, errorRate, cacheHitRate, p95Ms } = summary;
  const missing = summary.actionableDeliveryIssues.missingFileOrRevision;
  return (
    <>
      <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
        <Stat
          label="Requests"
          value={formatNumber(requests)}
          hint={requests > 0 && `${Math.floor(cacheHitRate)}% answered with a ready file`}
        />
        <Stat label="Delivered" value={formatBytes(bandwidthBytes)} />
        <Stat
          label="Refused or failed"
          value={formatNumber(errors)}
          hint={requests > 0 && `${formatNumber(errorRate)}% of requests`}
        />
        <Stat
          label="Response time"
          value={requests > 0 ? `${formatNumber(Math.ceil(p95Ms))} ms` : '–'}
          hint="95th percentile, slowest hour"
        />
      </div>
      {missing > 0 && (
        <Notice tone="warning" title={`${plural(missing, 'request')} asked for a file or revision that is gone`}>
          A link somewhere is broken. If its file is in the trash, restoring it repairs the link.
        </Notice>
      )}
    </>
  );
}

function Chart({ series, figure }: { series: Parameters<typeof barsOf>[0]; figure: Metric }) {
  const bars = barsOf(series, figure);
  // The axis is round in the unit that it is written in.
  const highest = Math.max(1, ...bars.map(({ value }) => value));
  const unit = figure === 'bandwidthBytes' ? 1024 ** Math.floor(Math.log2(highest) / 10) : 1;
  return (
    <BarChart
      label={`${figures.find(({ value }) => value === figure)?.label} by ${series.interval}`}
      bars={bars.map(({ label, value }) => ({ label, value: value / unit }))}
      format={figure === 'bandwidthBytes' ? (value) => formatBytes(value * unit) : formatNumber}
    />
  );
}

export function Traffic() {
  const [search, setSearch] = useSearchParams();
  const range = ranges.find(({ value }) => value === search.get('range'))?.value ?? '7d';
  const [figure, setFigure] = useState<Metric>('requests');
  const tuning = { placeholderData: keepPreviousData, refetchInterval: 30_000 };
  const summary = useApi('GET /api/analytics/summary', { query: { range } }, tuning);
  const series = useApi('GET /api/analytics/series', { query: { range } }, tuning);
  const files = useApi('GET /api/analytics/objects', { query: { range, limit: 25 } }, tuning);
  const sources = useApi('GET /api/analytics/sources', { query: { range, limit: 25 } }, tuning);
  return (
    <>
      <Section
        title="File links"
        description="Previews here and S3 reads are not counted."
        actions={
          <Segmented label="Period" value={range} options={ranges} onChange={(next) => setSearch({ range: next })} />
        }
      >
        <Loaded query={summary}>{(data) => <Totals summary={data} />}</Loaded>
        <Card className="flex flex-col gap-4">
          <Segmented label="Chart" value={figure} options={figures} onChange={setFigure} />
          <Loaded query={series}>{(data) => <Chart series={data} figure={figure} />}</Loaded>
        </Card>
      </Section>
      <Section title="Top files">
        <Loaded query={files}>
          {({ items }) => (
            <Table
              label="Top files"
              rows={items}
              rowKey={({ assetId }) => assetId}
              columns={columns}
              empty={
                <EmptyState icon={ChartColumn} title="No file was fetched in this period">
                  Share a link. Requests show here within seconds.
                </EmptyState>
              }
            />
          )}
        </Loaded>
      </Section>
      <Section title="Sources">
        <Loaded query={sources}>{({ items }) => <SourcesTable sources={items} emptyTitle="No sources yet" />}</Loaded>
      </Section>
    </>
  );
}
