import { Radar } from 'lucide-react';
import type { TrafficSource } from '../../contract/analytics.js';
import { type Column, EmptyState, formatBytes, formatNumber, Progress, Table } from '../ui/index.js';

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

export function SourcesTable({ sources, emptyTitle }: { sources: TrafficSource[]; emptyTitle: string }) {
  return (
    <Table
      label="Sources"
      rows={sources}
      rowKey={({ kind, source }) => `${kind} ${source}`}
      columns={columns}
      empty={
        <EmptyState icon={Radar} title={emptyTitle}>
          Add ?ref=newsletter or any other tag to a link, and it is counted here under that name.
        </EmptyState>
      }
    />
  );
}
