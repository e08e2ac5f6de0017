import { SearchX } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import { type ImportFileStatus, importFileStatuses, isImportOpen } from '../../contract/import-terms.js';
import type { Import, ImportFile } from '../../contract/imports.js';
import { filePath, useApi } from '../app/index.js';
import {
  Badge,
  Button,
  CopyButton,
  EmptyState,
  formatBytes,
  formatNumber,
  inPlainWords,
  Loaded,
  Select,
  Table,
  type Tone,
} from '../ui/index.js';
import { RestoreButton } from './restore-button.js';

export const fileStatusBadges: Record<ImportFileStatus, [string, Tone]> = {
  pending: ['Not reached', 'neutral'],
  imported: ['New', 'success'],
  updated: ['Updated', 'accent'],
  unchanged: ['Unchanged', 'neutral'],
  skipped: ['Left alone', 'warning'],
  failed: ['Failed', 'danger'],
};

const fileCell = ({ assetId, isTrashed, key, originalUrl, status, reason }: ImportFile) => (
  <div className="wrap-anywhere">
    {assetId && !isTrashed && (
      <Link to={filePath(assetId)} className="font-medium hover:underline">
        {key}
      </Link>
    )}
    <p className={assetId && !isTrashed ? 'line-clamp-1 text-xs text-muted' : 'line-clamp-2'}>{originalUrl}</p>
    {reason && (
      <p className={status === 'failed' ? 'text-xs text-danger' : 'text-xs text-muted'}>{inPlainWords(reason)}</p>
    )}
  </div>
);

const statusCell = ({ status, assetId, isTrashed, newUrl, key }: ImportFile) => (
  <span className="flex items-center gap-1">
    <Badge tone={fileStatusBadges[status][1]}>{fileStatusBadges[status][0]}</Badge>
    {assetId && isTrashed && <RestoreButton assetIds={[assetId]} label="Restore" />}
    {newUrl && !isTrashed && <CopyButton value={newUrl} label={`Copy the link of ${key}`} />}
  </span>
);

export function ImportFiles({ run }: { run: Import }) {
  const [status, setStatus] = useState<ImportFileStatus | undefined>(run.counts.failed > 0 ? 'failed' : undefined);
  /** Of the pages after the first, up to the one that is shown. */
  const [cursors, setCursors] = useState<string[]>([]);
  const files = useApi(
    'GET /api/imports/{import_id}/files',
    { params: { import_id: run.id }, query: { status, cursor: cursors.at(-1) } },
    { refetchInterval: isImportOpen(run) && 3000 },
  );
  const next = files.data?.nextCursor;
  return (
    <section aria-label="Files" className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-2">
        <Select
          aria-label="Show"
          value={status ?? ''}
          onChange={({ target }) => {
            setStatus((target.value as ImportFileStatus) || undefined);
            setCursors([]);
          }}
        >
          <option value="">All files ({formatNumber(run.counts.total)})</option>
          {importFileStatuses.map((name) => (
            <option key={name} value={name}>
              {fileStatusBadges[name][0]} ({formatNumber(run.counts[name])})
            </option>
          ))}
        </Select>
        {(next || cursors.length > 0) && (
          <div className="ml-auto flex gap-2">
            <Button disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
              Previous
            </Button>
            <Button disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
              Next
            </Button>
          </div>
        )}
      </div>
      <Loaded query={files}>
        {({ items }) => (
          <Table
            label="Files"
            rows={items}
            rowKey={({ originalUrl }) => originalUrl}
            empty={<EmptyState icon={SearchX} title="No such files" />}
            columns={[
              { header: 'File', cell: fileCell },
              {
                header: 'Size',
                align: 'right',
                wideOnly: true,
                cell: ({ size }) => size !== null && formatBytes(size),
              },
              { header: 'Status', cell: statusCell },
            ]}
          />
        )}
      </Loaded>
    </section>
  );
}
