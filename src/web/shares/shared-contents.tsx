import { ArrowLeft, ChevronRight, Hourglass } from 'lucide-react';
import type { PortalBranding } from '../../contract/portals.js';
import type { OpenShare, SharedFile } from '../../contract/public-shares.js';
import { Gallery, Heading, NoFiles } from '../portal/gallery.js';
import { Preview } from '../portal/preview.js';
import type { ShownFile } from '../portal/visit.js';
import { Button, EmptyState, FolderIcon, Notice, plural } from '../ui/index.js';

const toShown = ({ assetId, size, contentType, etag, ...rest }: SharedFile): ShownFile => ({
  ...rest,
  id: assetId ?? '',
  mime: contentType,
  byteSize: size,
  version: etag.slice(0, 16),
});

interface ContentsProps {
  /** With the folders and items of every page that has been read. */
  share: OpenShare;
  branding: PortalBranding;
  /** The folder inside the share that is shown. */
  path: string;
  onNavigate(path: string): void;
}

function Folder({ share: { folders, items }, branding, path, onNavigate }: ContentsProps) {
  return (
    <>
      {path && (
        <div className="flex items-center gap-3">
          <Button icon={ArrowLeft} size="lg" onClick={() => onNavigate(path.replace(/[^/]*\/$/, ''))}>
            Up
          </Button>
          <h2 className="font-medium wrap-anywhere">{path.slice(0, -1).replaceAll('/', ' / ')}</h2>
        </div>
      )}
      {folders.length > 0 && (
        <ul aria-label="Folders" className="grid gap-3 sm:grid-cols-3 md:gap-4 lg:grid-cols-4">
          {folders.map((folder) => (
            <li key={folder.path} className="min-w-0">
              <button
                type="button"
                onClick={() => onNavigate(folder.path)}
                className="flex h-12 w-full items-center gap-3 rounded-lg border bg-surface px-3 text-left shadow-xs hover:bg-subtle"
              >
                <FolderIcon />
                <span className="flex-1 truncate font-medium">{folder.name}</span>
                <ChevronRight className="text-muted" />
              </button>
            </li>
          ))}
        </ul>
      )}
      {items.length > 0 && <Gallery items={items.map(toShown)} />}
      {folders.length + items.length === 0 && <NoFiles branding={branding} />}
    </>
  );
}

export function SharedContents(props: ContentsProps) {
  const { kind, name, expiresAt, fileCount, size, downloadsLeft, items } = props.share;
  const only = kind === 'file' ? items.map(toShown)[0] : undefined;
  if (kind === 'file' && !only) {
    return (
      <EmptyState icon={Hourglass} title={`“${name}” is not available yet`}>
        It has not passed the check for malware. Try again in a few minutes.
      </EmptyState>
    );
  }
  return (
    <>
      <Heading {...{ name, expiresAt, fileCount, size, only }} branding={props.branding} />
      {downloadsLeft !== null && (
        <Notice>
          {plural(downloadsLeft, 'download')} left.
          {kind === 'folder' && ' A single file takes one, and so does “Download all”.'}
        </Notice>
      )}
      {only ? <Preview item={only} className="h-[55dvh] sm:h-[65dvh]" /> : <Folder {...props} />}
    </>
  );
}
