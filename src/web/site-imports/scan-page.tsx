import { ArrowLeft, ImageOff } from 'lucide-react';
import { Link, useParams } from 'react-router';
import type { SiteScanDetail } from '../../contract/site-imports.js';
import { client, mutate, useAction, useApi, useCan } from '../app/index.js';
import { useMapMenu } from '../imports/map-menu.js';
import { RestoreButton } from '../imports/restore-button.js';
import {
  Button,
  Card,
  EmptyState,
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
import { totalSize } from './import-dialog.js';
import { MediaList } from './media-list.js';
import { isBusy, readable, ScanStatus } from './scan-status.js';

function Work({ scan }: { scan: SiteScanDetail }) {
  const cancel = useAction(() =>
    mutate('POST /api/migration-scans/{scan_id}/cancel', { params: { scan_id: scan.id } }),
  );
  const left = scan.media.filter(({ importStatus }) => importStatus === 'pending').length;
  const doing =
    scan.status === 'importing'
      ? `${plural(left, 'file')} to go.`
      : `${plural(scan.pagesScanned, 'page')} read, ${plural(scan.mediaFound, 'file')} found.`;
  return (
    <Card className="flex items-center gap-4">
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <p role="status">
          {doing} <span className="text-muted">This goes on if you leave the page.</span>
        </p>
        <Progress label="Progress" value={scan.progress > 0 ? scan.progress / 100 : undefined} />
      </div>
      {useCan()('assets:write') && (
        <Button busy={cancel.busy} onClick={() => cancel.run()}>
          Stop
        </Button>
      )}
    </Card>
  );
}

function Figures({ scan: { media, pagesScanned, maxPages } }: { scan: SiteScanDetail }) {
  const failed = media.filter(({ importStatus }) => importStatus === 'failed').length;
  return (
    <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
      <Stat
        label="Pages read"
        value={pagesScanned}
        hint={pagesScanned === maxPages && 'The limit; there may be more'}
      />
      <Stat label="Files" value={formatNumber(media.length)} hint={totalSize(media)} />
      <Stat label="Broken" value={formatNumber(media.filter(({ broken }) => broken).length)} />
      <Stat
        label="Imported"
        value={formatNumber(media.filter(({ newUrl }) => newUrl).length)}
        hint={failed > 0 && `${formatNumber(failed)} failed`}
      />
    </div>
  );
}

function Skipped({ skipped }: Pick<SiteScanDetail, 'skipped'>) {
  return (
    <details className="rounded-lg border bg-surface px-4 py-2.5">
      <summary className="cursor-pointer font-medium">
        {plural(skipped.length, 'address', 'addresses')} not read
      </summary>
      <ul className="mt-2 flex flex-col gap-2 wrap-anywhere">
        {skipped.map(({ url, reason }) => (
          <li key={url}>
            {readable(url)}
            <p className="text-xs text-muted">{inPlainWords(reason)}</p>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Scan({ scan }: { scan: SiteScanDetail }) {
  const hasResults = ['complete', 'importing', 'cancelled'].includes(scan.status);
  const map = useMapMenu(client.siteImports, scan.id);
  const trashed = [...new Set(scan.media.flatMap(({ trashedAssetId }) => trashedAssetId ?? []))];
  return (
    <>
      <PageHeader
        title={readable(scan.url)}
        description={
          <span className="flex items-center gap-2">
            <ScanStatus status={scan.status} /> <Time value={scan.createdAt} />
          </span>
        }
        actions={scan.media.some(({ newUrl }) => newUrl) && map.menu}
      />
      {scan.error && (
        <Notice tone="danger" title="The scan failed">
          {inPlainWords(scan.error)}
        </Notice>
      )}
      {scan.warning && <Notice tone="warning">{scan.warning}</Notice>}
      {trashed.length > 0 && (
        <Notice
          tone="warning"
          title={`${plural(trashed.length, 'imported file is', 'imported files are')} in the trash`}
          action={<RestoreButton assetIds={trashed} label="Restore all" />}
        >
          Redirects to a trashed file do not open, and the map leaves it out. Restoring it brings the same link back.
        </Notice>
      )}
      {map.notice}
      {isBusy(scan) && <Work scan={scan} />}
      {hasResults && <Figures scan={scan} />}
      {hasResults && scan.skipped.length > 0 && <Skipped skipped={scan.skipped} />}
      {hasResults && scan.media.length > 0 && <MediaList scan={scan} />}
      {scan.status === 'complete' && scan.media.length === 0 && (
        <EmptyState icon={ImageOff} title="No files were found">
          A scan runs no scripts, so it misses pictures that only a script adds to a page.
        </EmptyState>
      )}
    </>
  );
}

export function ScanPage() {
  const { scanId = '' } = useParams();
  const scan = useApi(
    'GET /api/migration-scans/{scan_id}',
    { params: { scan_id: scanId } },
    { refetchInterval: ({ state }) => (state.data && isBusy(state.data) ? 1000 : false) },
  );
  return (
    <Page>
      <Link to="/site-imports" className="-mb-3 flex items-center gap-1 self-start text-muted hover:text-ink">
        <ArrowLeft />
        All scans
      </Link>
      <Loaded query={scan}>{(data) => <Scan key={data.id} scan={data} />}</Loaded>
    </Page>
  );
}
