import { Download, Ellipsis, FileX, Link2, RefreshCw } from 'lucide-react';
import { Link, useNavigate, useParams } from 'react-router';
import type { FileStat } from '../../contract/files.js';
import { ApiError } from '../../sdk/index.js';
import { downloadFile, filePath, folderPath, parentOf, useApi, useCan, VisibilityBadge } from '../app/index.js';
import { Breadcrumbs } from '../browser/breadcrumbs.js';
import { fileItem } from '../file-actions/entries.js';
import { EntryMenuItems } from '../file-actions/entry-menu.js';
import { copyLink } from '../file-actions/share.js';
import { queryClient } from '../lib/queries.js';
import { fileTabs } from '../shell/registry.js';
import {
  Boundary,
  Button,
  buttonClass,
  Card,
  EmptyState,
  IconButton,
  Loaded,
  Menu,
  Notice,
  Progress,
  Tabs,
  toastError,
  useFileDrop,
  useTitle,
} from '../ui/index.js';
import { DropOverlay } from '../uploads/drop-overlay.js';
import { useFileChooser } from '../uploads/use-file-chooser.js';
import { useReplace } from './use-replace.js';

function ScanNotice({ file: { scanStatus, scanDetails } }: { file: FileStat }) {
  if (scanStatus === 'pending')
    return <Notice title="Scanning for malware">This revision is served once it is found clean.</Notice>;
  if (scanStatus !== 'infected' && scanStatus !== 'error') return null;
  return (
    <Notice
      tone="danger"
      title={`${scanStatus === 'infected' ? 'Malware was found' : 'The scan failed'}${scanDetails ? `: ${scanDetails}` : ''}`}
    >
      This revision is not served. Roll back to a clean one, or replace the file.
    </Notice>
  );
}

function FileView({ file }: { file: FileStat }) {
  const can = useCan();
  const navigate = useNavigate();
  const { tab: slug } = useParams();
  const item = fileItem(file.bucketId, file);
  const replace = useReplace(file);
  const chooser = useFileChooser('file', replace.start);
  const { over, handlers } = useFileDrop(
    (transfer) => replace.start([...transfer.files]),
    can('assets:write') && !replace.running,
  );
  const tabs = fileTabs.filter(({ needs, when }) => can(needs) && (when?.(file) ?? true));
  const tab = tabs.find((candidate) => candidate.slug === slug) ?? tabs[0];
  useTitle(item.name);

  function leave() {
    // What is known of the file must not be read again now that it is gone.
    queryClient.removeQueries({ predicate: ({ queryKey }) => JSON.stringify(queryKey).includes(item.assetId) });
    void navigate(folderPath(file.bucketId, parentOf(file.key)), { replace: true });
  }

  return (
    <div {...handlers} className="relative flex min-h-full flex-col gap-3 px-4 pt-4 pb-10 md:px-6 md:pt-5">
      <div className="flex flex-wrap items-end gap-x-4 gap-y-3">
        <div className="min-w-0 flex-1 basis-72">
          <Breadcrumbs bucketId={file.bucketId} folder={parentOf(file.key)} />
          <div className="flex items-center gap-2.5">
            <h1 className="text-xl/8 font-semibold tracking-tight wrap-anywhere">{item.name}</h1>
            <VisibilityBadge isPrivate={item.isPrivate} />
          </div>
        </div>
        <div className="flex gap-2">
          <Button variant="primary" icon={Link2} onClick={() => copyLink(item)}>
            Copy link
          </Button>
          {can('assets:write') && (
            <Button
              icon={RefreshCw}
              title="Or drop a file on this page"
              disabled={Boolean(replace.running)}
              onClick={chooser.open}
            >
              Replace
            </Button>
          )}
          <IconButton
            variant="secondary"
            icon={Download}
            label="Download"
            onClick={() => downloadFile(item.assetId).catch(toastError)}
          />
          <Menu trigger={<IconButton variant="secondary" icon={Ellipsis} label="More actions" />}>
            <EntryMenuItems entries={[item]} onGone={leave} />
          </Menu>
          {chooser.input}
        </div>
      </div>
      {replace.running && (
        <Card className="flex items-center gap-4">
          <p className="max-w-1/2 shrink-0 truncate">Uploading {replace.running.name}</p>
          <Progress
            label="Upload progress"
            value={replace.running.fraction < 1 ? replace.running.fraction : undefined}
          />
          <Button size="sm" disabled={replace.running.fraction === 1} onClick={replace.running.cancel}>
            Cancel
          </Button>
        </Card>
      )}
      <ScanNotice file={file} />
      {tab && (
        <Tabs
          label="File"
          value={tab.slug}
          options={tabs.map(({ slug, label }) => ({ value: slug, label }))}
          onChange={(next) => navigate(filePath(item.assetId, next), { replace: true })}
        >
          <Boundary key={tab.id}>
            <tab.Component file={file} />
          </Boundary>
        </Tabs>
      )}
      {over && <DropOverlay>Drop to replace. The link stays the same.</DropOverlay>}
    </div>
  );
}

const isSettling = (file?: FileStat) =>
  file?.scanStatus === 'pending' || file?.metadataStatus === 'pending' || file?.metadataStatus === 'processing';

export default function FileScreen() {
  const { assetId = '' } = useParams();
  const stat = useApi(
    'GET /api/assets/object/{asset_id}/stat',
    { params: { asset_id: assetId } },
    { refetchInterval: ({ state }) => !state.error && isSettling(state.data) && 1000 },
  );
  if (stat.error instanceof ApiError && [403, 404].includes(stat.error.status)) {
    return (
      <EmptyState
        icon={FileX}
        title="This file is not here"
        action={
          <Link to="/trash" className={buttonClass()}>
            Look in the trash
          </Link>
        }
      >
        It was deleted, or it belongs to another workspace.
      </EmptyState>
    );
  }
  return <Loaded query={stat}>{(file) => <FileView key={assetId} file={file} />}</Loaded>;
}
