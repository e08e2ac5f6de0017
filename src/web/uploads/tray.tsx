import { ChevronDown, ChevronUp, CircleCheck, RotateCw, X } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import { filePath } from '../app/index.js';
import { Button, cx, FileIcon, formatBytes, formatNumber, IconButton, Progress, plural } from '../ui/index.js';
import { cancelUploads, isSent, retryUploads, type Upload, uploads } from './queue.js';

const rowsAtOnce = 50;

function statusOf(upload: Upload): string | undefined {
  const { state, file, sentBytes, result } = upload;
  if (state === 'cancelled') return 'Cancelled';
  if (result)
    return result.version > 1 ? `Saved as revision ${result.version} of the existing file` : formatBytes(file.size);
  if (state !== 'active') return upload.problem;
  if (isSent(upload)) return 'Finishing';
  return sentBytes === 0 ? 'Waiting' : `${formatBytes(sentBytes)} of ${formatBytes(file.size)}`;
}

function Row({ upload }: { upload: Upload }) {
  const { file, path, state, result } = upload;
  return (
    <li className="flex items-center gap-2.5 py-1.5 pr-2 pl-3.5">
      <FileIcon contentType={file.type} />
      <div className="min-w-0 flex-1">
        <p className="truncate" title={path + file.name}>
          {result ? (
            <Link to={`${filePath(result.assetId)}?workspace=${upload.workspaceId}`} className="hover:underline">
              {file.name}
            </Link>
          ) : (
            file.name
          )}
        </p>
        <p className={cx('text-xs tabular-nums', state === 'failed' ? 'text-danger' : 'text-muted')}>
          {statusOf(upload)}
        </p>
      </div>
      {state === 'active' && !isSent(upload) && (
        <IconButton icon={X} size="sm" label={`Cancel ${file.name}`} onClick={() => cancelUploads([upload])} />
      )}
      {(state === 'failed' || state === 'cancelled') && (
        <IconButton icon={RotateCw} size="sm" label={`Retry ${file.name}`} onClick={() => retryUploads([upload])} />
      )}
      {result && <CircleCheck className="mx-1.5 text-success" />}
    </li>
  );
}

const bytesIn = (list: Upload[], count: (upload: Upload) => number) =>
  list.reduce((sum, upload) => sum + count(upload), 0);

export default function Tray() {
  const all = uploads.use();
  const [open, setOpen] = useState(true);
  const [shown, setShown] = useState(rowsAtOnce);
  if (all.length === 0) return null;

  const {
    active = [],
    ready = [],
    failed = [],
    skipped = [],
    cancelled = [],
  } = Object.groupBy(all, ({ state }) => state);
  const counted = [...active, ...ready];
  const sent = bytesIn(counted, (upload) => upload.sentBytes);
  const total = bytesIn(counted, ({ file }) => file.size);
  const setbacks = Object.entries({ failed, skipped, cancelled }).flatMap(([word, list]) =>
    list.length > 0 ? [`${formatNumber(list.length)} ${word}`] : [],
  );
  const title =
    active.length > 0
      ? `Uploading ${plural(counted.length, 'file')}`
      : [`${plural(ready.length, 'file')} uploaded`, ...setbacks].join(', ');
  // What needs attention comes first.
  const rows = [
    ...failed,
    ...skipped,
    ...active.filter((upload) => !isSent(upload)),
    ...cancelled,
    ...active.filter(isSent),
    ...ready,
  ];

  return (
    <section
      aria-label="Uploads"
      className="fixed right-3 bottom-3 z-30 w-[min(24rem,100vw-1.5rem)] animate-appear overflow-hidden rounded-xl border bg-raised shadow-float lg:right-6 lg:bottom-6"
    >
      <div className="flex items-center gap-1 py-2 pr-2 pl-3.5">
        <p role="status" className="flex-1 font-semibold">
          {title}
        </p>
        {failed.length > 1 && (
          <Button size="sm" onClick={() => retryUploads(failed)}>
            Retry failed
          </Button>
        )}
        {active.length > 0 && (
          <Button size="sm" variant="ghost" onClick={() => cancelUploads(active)}>
            Cancel all
          </Button>
        )}
        <IconButton
          icon={open ? ChevronDown : ChevronUp}
          size="sm"
          label={open ? 'Hide the list' : 'Show the list'}
          onClick={() => setOpen(!open)}
        />
        {active.length === 0 && <IconButton icon={X} size="sm" label="Close uploads" onClick={() => uploads.set([])} />}
      </div>
      {active.length > 0 && (
        <div className="flex items-center gap-3 px-3.5 pb-2.5 text-xs whitespace-nowrap text-muted tabular-nums">
          <Progress label="Upload progress" value={sent / total} />
          {formatBytes(sent)} of {formatBytes(total)}
        </div>
      )}
      {open && (
        <ul className="max-h-[min(16rem,35dvh)] overflow-y-auto border-t py-1">
          {rows.slice(0, shown).map((upload) => (
            <Row key={upload.id} upload={upload} />
          ))}
          {rows.length > shown && (
            <li className="px-3.5 py-2">
              <Button size="sm" onClick={() => setShown(shown + 4 * rowsAtOnce)}>
                Show more of the other {formatNumber(rows.length - shown)}
              </Button>
            </li>
          )}
        </ul>
      )}
    </section>
  );
}
