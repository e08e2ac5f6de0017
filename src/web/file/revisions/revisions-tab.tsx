import { Columns2, Download, Link2, Redo2, Tag, Trash2, Undo2 } from 'lucide-react';
import type { Revision } from '../../../contract/revisions.js';
import { downloadFile, type FileTabProps, Thumbnail, useCan, useMayDestroy } from '../../app/index.js';
import { type FileItem, fileItem } from '../../file-actions/entries.js';
import { copyLink } from '../../file-actions/share.js';
import {
  Badge,
  Button,
  cx,
  ErrorState,
  formatBytes,
  Loaded,
  Menu,
  MenuItem,
  MenuSeparator,
  openDialog,
  plural,
  Section,
  Time,
  toastError,
} from '../../ui/index.js';
import { CompareDialog } from './compare-dialog.js';
import { deleteRevision, editNotes, isServable, makeCurrent } from './revision-actions.js';
import { useHistory } from './use-history.js';

const scanBadges = {
  pending: <Badge tone="warning">Scanning</Badge>,
  infected: <Badge tone="danger">Malware</Badge>,
  error: <Badge tone="danger">Scan failed</Badge>,
  clean: null,
};

interface StepProps {
  file: FileItem;
  revision: Revision;
  current: Revision;
  onCompare(): void;
}

function Step({ file, revision, current, onCompare }: StepProps) {
  const canWrite = useCan()('assets:write');
  const mayDelete = useMayDestroy()(file.bucketId);
  const { assetId } = file;
  const { versionNumber: v, isCurrent, label, note } = revision;
  const servable = isServable(revision);
  const [verb, icon] = v < current.versionNumber ? ['Roll back', Undo2] : ['Make current', Redo2];
  return (
    <li
      aria-label={`Revision ${v}`}
      className="group relative pb-3 pl-6 before:absolute before:top-10 before:-bottom-10 before:left-1 before:border-l-2 last:before:hidden"
    >
      <span
        className={cx(
          'absolute top-9 left-0 z-10 size-2.5 rounded-full ring-4',
          isCurrent ? 'bg-accent ring-accent-soft' : 'bg-line-strong ring-surface',
        )}
      />
      <div
        className={cx(
          'flex flex-wrap items-center gap-x-4 gap-y-2 rounded-xl border bg-raised p-3',
          isCurrent && 'border-accent/50',
        )}
      >
        <Thumbnail
          assetId={assetId}
          v={v}
          contentType={servable ? revision.mime : ''}
          className="h-14 w-20 rounded-lg"
        />
        <div className="min-w-0 flex-1 basis-40">
          <p className="flex flex-wrap items-center gap-x-2 gap-y-1 font-semibold">
            Revision {v}
            {isCurrent && <Badge tone="accent">Current</Badge>}
            {revision.scanStatus && scanBadges[revision.scanStatus]}
            {label && <Badge icon={Tag}>{label}</Badge>}
          </p>
          <p className="mt-0.5 text-xs text-muted">
            <Time exact value={revision.createdAt} />
            {[
              revision.author?.name,
              formatBytes(revision.byteSize),
              revision.width && `${revision.width} × ${revision.height}`,
            ].map((fact) => (fact ? ` · ${fact}` : ''))}
          </p>
          {note && <p className="mt-1.5 whitespace-pre-line wrap-anywhere">{note}</p>}
        </div>
        <div className="ml-auto flex items-center gap-1.5">
          {!isCurrent && servable && isServable(current) && (
            <Button size="sm" icon={Columns2} onClick={onCompare}>
              Compare
            </Button>
          )}
          {!isCurrent && servable && canWrite && (
            <Button size="sm" icon={icon} onClick={() => makeCurrent(file, revision, verb)}>
              {verb}
            </Button>
          )}
          <Menu label={`Actions for revision ${v}`}>
            {canWrite && (
              <MenuItem icon={Tag} onSelect={() => editNotes(assetId, revision)}>
                Label and note
              </MenuItem>
            )}
            <MenuItem icon={Link2} disabled={!servable} onSelect={() => copyLink(file, v)}>
              Copy link to this revision
            </MenuItem>
            <MenuItem icon={Download} disabled={!servable} onSelect={() => downloadFile(assetId, v).catch(toastError)}>
              Download
            </MenuItem>
            {mayDelete && !isCurrent && (
              <>
                <MenuSeparator />
                <MenuItem danger icon={Trash2} onSelect={() => deleteRevision(assetId, revision)}>
                  Delete revision
                </MenuItem>
              </>
            )}
          </Menu>
        </div>
      </div>
    </li>
  );
}

export default function RevisionsTab({ file }: FileTabProps) {
  const item = fileItem(file.bucketId, file);
  const query = useHistory(item.assetId);

  return (
    <Loaded query={query}>
      {({ items: revisions, current: named, total, totalBytes }) => {
        // The current revision may be older than all that are shown.
        const listed = revisions.find(({ id }) => id === named.id);
        const current = listed ?? named;
        const choices = listed ? revisions : [...revisions, current];
        const compare = (revision: Revision) =>
          openDialog((close) => (
            <CompareDialog
              assetId={item.assetId}
              revisions={choices.filter(isServable)}
              initial={[revision, current]}
              onClose={close}
            />
          ));
        return (
          <Section
            title={plural(total, 'revision')}
            description={`${formatBytes(totalBytes)} in all. Drop a file on this page to add one; the link always serves the current revision.`}
          >
            <ol className="max-w-4xl">
              {revisions.map((revision) => (
                <Step key={revision.id} file={item} {...{ revision, current }} onCompare={() => compare(revision)} />
              ))}
            </ol>
            {query.isFetchNextPageError && <ErrorState error={query.error} />}
            {query.hasNextPage && (
              <Button className="self-start" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show older revisions
              </Button>
            )}
          </Section>
        );
      }}
    </Loaded>
  );
}
