import { ArrowLeft } from 'lucide-react';
import { useState } from 'react';
import { Link, useParams } from 'react-router';
import { describeSource, isImportOpen } from '../../contract/import-terms.js';
import type { Import } from '../../contract/imports.js';
import { client, folderPath, mutate, useAction, useApi, useBuckets, useCan } from '../app/index.js';
import {
  Button,
  Card,
  formatBytes,
  formatDateTime,
  formatNumber,
  inPlainWords,
  Loaded,
  Notice,
  Page,
  PageHeader,
  Progress,
  plural,
  Stat,
  Time,
} from '../ui/index.js';
import { NewImportDialog, RetryDialog } from './import-dialogs.js';
import { fileStatusBadges, ImportFiles } from './import-files.js';
import { ImportBadges } from './import-status.js';
import { useMapMenu } from './map-menu.js';

function progressOf({ status, source, isListed, counts, bytes }: Import): { doing: string; share?: number } {
  if (status === 'queued') return { doing: 'Waiting for its turn.' };
  const done = counts.total - counts.pending;
  if (!isListed && done === 0) return { doing: `Listing the source: ${plural(counts.total, 'file')} so far.` };
  if (!isListed) return { doing: `${plural(done, 'file')} done, of ${formatNumber(counts.total)} listed so far.` };
  const files = `${formatNumber(done)} of ${plural(counts.total, 'file')}`;
  // A list of URLs does not say how large its files are.
  if (source.type === 'urls') return { doing: `${files}.`, share: done / counts.total };
  return {
    doing: `${files}, ${formatBytes(bytes.done)} of ${formatBytes(bytes.total)}.`,
    share: bytes.done / bytes.total,
  };
}

function Work({ run }: { run: Import }) {
  const cancel = useAction(() => mutate('POST /api/imports/{import_id}/cancel', { params: { import_id: run.id } }));
  const { doing, share } = progressOf(run);
  return (
    <Card className="flex items-center gap-4">
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <p role="status">
          {doing} <span className="text-muted">This goes on if you leave the page.</span>
        </p>
        <Progress label="Progress" value={share} />
      </div>
      {useCan()('assets:write') && (
        <Button busy={cancel.busy} onClick={() => cancel.run()}>
          Stop
        </Button>
      )}
    </Card>
  );
}

function Details({ run }: { run: Import }) {
  const [dialog, setDialog] = useState<'again' | 'retry'>();
  const map = useMapMenu(client.imports, run.id);
  const bucket = useBuckets().data?.find(({ id }) => id === run.bucketId);
  const isOpen = isImportOpen(run);
  const canRun = useCan()('assets:write') && !isOpen;
  const { imported, updated, unchanged, skipped } = run.counts;
  return (
    <>
      <PageHeader
        title={describeSource(run.source)}
        description={
          <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <ImportBadges run={run} />
            {bucket && (
              <Link to={folderPath(bucket.id, run.path)} className="min-w-0 wrap-anywhere hover:underline">
                Into {bucket.name}
                {run.path && `/${run.path}`}
              </Link>
            )}
            <span>
              Started <Time value={run.createdAt} />
            </span>
          </span>
        }
        actions={
          <>
            {canRun && run.status !== 'complete' && <Button onClick={() => setDialog('retry')}>Retry</Button>}
            {canRun && <Button onClick={() => setDialog('again')}>Run again</Button>}
            {!run.dryRun && !isOpen && imported + updated + unchanged + skipped > 0 && map.menu}
          </>
        }
      />
      {run.error && (
        <Notice tone="danger" title="The import failed">
          {inPlainWords(run.error)}
        </Notice>
      )}
      {run.waiting && (
        <Notice tone="warning" title={`It goes on by itself at ${formatDateTime(run.waiting.until)}`}>
          {inPlainWords(run.waiting.reason)}
        </Notice>
      )}
      {run.dryRun && !isOpen && (
        <Notice>
          Nothing was stored. This is what a real run would do; it would fetch {formatBytes(run.bytes.fetched)}.
        </Notice>
      )}
      {map.notice}
      {isOpen && <Work run={run} />}
      <div className="grid grid-cols-2 gap-3 md:grid-cols-5">
        {(['imported', 'updated', 'unchanged', 'skipped', 'failed'] as const).map((name) => (
          <Stat key={name} label={fileStatusBadges[name][0]} value={formatNumber(run.counts[name])} />
        ))}
      </div>
      {run.counts.total > 0 && <ImportFiles key={run.status} run={run} />}
      {dialog === 'again' && <NewImportDialog earlier={run} onClose={() => setDialog(undefined)} />}
      {dialog === 'retry' && <RetryDialog run={run} onClose={() => setDialog(undefined)} />}
    </>
  );
}

export function ImportPage() {
  const { importId = '' } = useParams();
  const run = useApi(
    'GET /api/imports/{import_id}',
    { params: { import_id: importId } },
    { refetchInterval: ({ state }) => (state.data && isImportOpen(state.data) ? 1000 : false) },
  );
  return (
    <Page>
      <Link to="/imports" className="-mb-3 flex items-center gap-1 self-start text-muted hover:text-ink">
        <ArrowLeft />
        All imports
      </Link>
      <Loaded query={run}>{(data) => <Details key={data.id} run={data} />}</Loaded>
    </Page>
  );
}
