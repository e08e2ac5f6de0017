import { HardDrive } from 'lucide-react';
import { Link } from 'react-router';
import type { StorageReport } from '../../contract/analytics.js';
import { folderPath, useApi } from '../app/index.js';
import { unlimited } from '../settings/contract-values.js';
import { NameCell } from '../settings/parts.js';
import { Card, type Column, cx, EmptyState, formatBytes, formatNumber, Loaded, Section, Table } from '../ui/index.js';
import { FileLink } from './file-link.js';

type BucketUse = StorageReport['buckets'][number];
const filesShown = 20;

const bucketColumns: Column<BucketUse>[] = [
  {
    header: 'Bucket',
    cell: ({ bucketId, name }) => (
      <Link to={folderPath(bucketId)} className="block hover:text-accent">
        <NameCell name={name} />
      </Link>
    ),
  },
  { header: 'Files', align: 'right', cell: ({ fileCount }) => formatNumber(fileCount) },
  { header: 'Size', align: 'right', cell: ({ bytes }) => formatBytes(bytes) },
];

const fileColumns: Column<BucketUse['files'][number]>[] = [
  { header: 'File', cell: (file) => <FileLink {...file} tab="revisions" /> },
  { header: 'Revisions', align: 'right', wideOnly: true, cell: ({ versionCount }) => formatNumber(versionCount) },
  { header: 'Current', align: 'right', cell: ({ currentBytes }) => formatBytes(currentBytes) },
  { header: 'In all', align: 'right', cell: ({ allVersionsBytes }) => formatBytes(allVersionsBytes) },
];

function Breakdown({ report: { usedBytes, limitBytes, olderRevisionBytes, trashBytes } }: { report: StorageReport }) {
  const parts = [
    {
      label: 'Current files',
      bytes: usedBytes - olderRevisionBytes - trashBytes,
      fill: 'bg-accent',
      to: '/buckets',
      action: 'Browse files',
    },
    {
      label: 'Old revisions',
      bytes: olderRevisionBytes,
      fill: 'bg-warning',
      to: '/settings/buckets',
      action: 'Choose how many to keep',
    },
    { label: 'Trash', bytes: trashBytes, fill: 'bg-muted', to: '/trash', action: 'Open the trash' },
  ];
  return (
    <Card className="flex flex-col gap-4">
      <p className="text-muted">
        <span className="text-2xl font-semibold tracking-tight text-ink">{formatBytes(usedBytes)}</span>{' '}
        {limitBytes < unlimited ? `stored, of ${formatBytes(limitBytes)}` : 'stored'}
      </p>
      <div className={cx('flex h-3 gap-0.5 overflow-hidden rounded-full', usedBytes === 0 && 'bg-line')}>
        {parts.map(
          ({ label, bytes, fill }) =>
            bytes > 0 && <div key={label} className={`min-w-1 ${fill}`} style={{ flexGrow: bytes }} />,
        )}
      </div>
      <ul aria-label="What takes up storage" className="grid gap-4 sm:grid-cols-3">
        {parts.map(({ label, bytes, fill, to, action }) => (
          <li key={label}>
            <p className="flex items-center gap-2 text-xs font-medium text-muted">
              <span className={`size-2 rounded-full ${fill}`} />
              {label}
            </p>
            <p className="text-lg font-semibold tabular-nums">{formatBytes(bytes)}</p>
            <Link to={to} className="link text-xs">
              {action}
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Storage() {
  return (
    <Loaded query={useApi('GET /api/analytics/storage', { query: { filesPerBucket: filesShown } })}>
      {(report) => {
        const largest = report.buckets
          .flatMap(({ files }) => files)
          .sort((a, b) => b.allVersionsBytes - a.allVersionsBytes)
          .slice(0, filesShown);
        return (
          <>
            <Breakdown report={report} />
            {report.buckets.length > 0 && (
              <Section title="Buckets" description="With old revisions, and without the trash.">
                <Table
                  label="Buckets"
                  rows={report.buckets}
                  rowKey={({ bucketId }) => bucketId}
                  columns={bucketColumns}
                />
              </Section>
            )}
            <Section title="Largest files">
              <Table
                label="Largest files"
                rows={largest}
                rowKey={({ assetId }) => assetId}
                columns={fileColumns}
                empty={
                  <EmptyState icon={HardDrive} title="No files yet">
                    Drop some into a bucket, and the largest show here.
                  </EmptyState>
                }
              />
            </Section>
          </>
        );
      }}
    </Loaded>
  );
}
