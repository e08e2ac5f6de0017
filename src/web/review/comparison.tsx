import { useQuery } from '@tanstack/react-query';
import { Download, ShieldAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { InboxItem } from '../../contract/inbox.js';
import { FilePreview, filePath, useAction } from '../app/index.js';
import { cx, EmptyState, formatBytes, IconButton, Loaded, MediaPreview, previewFrame } from '../ui/index.js';
import { kinds } from './decisions.js';

const height = 'h-64 md:h-80';

export type CurrentFile = { assetId: string; name: string; mime: string; byteSize: number; version?: number };

function Side(props: { title: string; name: ReactNode; facts: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={props.title} className="flex min-w-0 flex-col gap-2">
      <h3 className="text-xs font-medium text-muted">{props.title}</h3>
      {props.children}
      <div className="flex items-start justify-between gap-2">
        <div className="min-w-0">
          <p className="truncate font-medium">{props.name}</p>
          <p className="truncate text-xs text-muted">{props.facts}</p>
        </div>
        {props.action}
      </div>
    </section>
  );
}

function Proposed({ item }: { item: InboxItem }) {
  const isInfected = item.scanStatus === 'infected';
  const [poster] = useState(item.thumbnailUrl ?? undefined);
  const readUrls = () => kinds[item.kind].urls(item);
  const urls = useQuery({
    queryKey: ['proposed', item.id, item.hash],
    queryFn: readUrls,
    staleTime: 'static',
    gcTime: 0,
    enabled: !isInfected,
  });
  // The addresses last five minutes, so a download asks for a new one.
  const download = useAction(async () => open((await readUrls()).url, '_blank', 'noopener'));
  return (
    <Side
      title="Proposed"
      name={item.filename}
      facts={`${formatBytes(item.byteSize)} · ${item.mime}`}
      action={
        urls.data && (
          <IconButton icon={Download} label="Open or download the proposed file" onClick={() => download.run()} />
        )
      }
    >
      {urls.data ? (
        <MediaPreview
          url={urls.data.previewUrl}
          poster={poster}
          contentType={item.mime}
          name={item.filename}
          className={height}
        />
      ) : (
        <div className={previewFrame(height)}>
          {isInfected ? (
            <EmptyState icon={ShieldAlert} title="Malware was found">
              This file cannot be opened or approved. Reject it to delete it.
            </EmptyState>
          ) : (
            <Loaded query={urls}>{() => null}</Loaded>
          )}
        </div>
      )}
    </Side>
  );
}

/** The file as it is now, if there is one, beside what would take its place. */
export function Comparison({ item, current }: { item: InboxItem; current: CurrentFile | undefined }) {
  return (
    <div className={cx('grid gap-4', current && 'sm:grid-cols-2')}>
      {current && (
        <Side
          title="Current"
          name={
            <Link to={filePath(current.assetId)} className="hover:underline">
              {current.name}
            </Link>
          }
          facts={`${formatBytes(current.byteSize)} · ${current.mime}`}
        >
          <FilePreview
            assetId={current.assetId}
            v={current.version}
            contentType={current.mime}
            name={current.name}
            className={height}
          />
        </Side>
      )}
      <Proposed item={item} />
    </div>
  );
}
