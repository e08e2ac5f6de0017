import { Download, FolderOpen, Play } from 'lucide-react';
import { memo, useEffect } from 'react';
import type { PortalBranding } from '../../contract/portals.js';
import {
  Button,
  EmptyState,
  FileIcon,
  formatBytes,
  formatDateTime,
  hasThumbnail,
  IconButton,
  plural,
  ThumbnailImage,
} from '../ui/index.js';
import { backgroundStyle } from './frame.js';
import { Lightbox } from './lightbox.js';
import { useViewer } from './use-viewer.js';
import { type ShownFile, useDownload, useVisit } from './visit.js';

const Tile = memo(({ item, onShow }: { item: ShownFile; onShow(id: string): void }) => {
  const { thumbnailOf } = useVisit();
  const saving = useDownload();
  const icon = <FileIcon contentType={item.mime} className="size-10 stroke-[1.25]" />;
  return (
    <li className="overflow-hidden rounded-lg border bg-surface shadow-xs">
      <button
        type="button"
        aria-label={`View ${item.name}`}
        onClick={() => onShow(item.id)}
        className="relative grid aspect-4/3 w-full place-items-center bg-subtle -outline-offset-2 hover:brightness-95"
      >
        {hasThumbnail(item.mime) ? (
          <ThumbnailImage
            url={thumbnailOf(item)}
            contentType={item.mime}
            thumbhash={item.thumbhash}
            alt={item.alt ?? ''}
            fallback={icon}
          />
        ) : (
          icon
        )}
        {item.mime.startsWith('video/') && (
          <span className="absolute bottom-2 left-2 rounded-full bg-black/60 p-1.5 text-white">
            <Play className="fill-current" />
          </span>
        )}
      </button>
      <div className="flex items-center py-1.5 pr-1 pl-3">
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium" title={item.name}>
            {item.name}
          </p>
          <p className="text-xs text-muted">{formatBytes(item.byteSize)}</p>
        </div>
        <IconButton
          icon={Download}
          size="lg"
          label={`Download ${item.name}`}
          disabled={saving.busy}
          onClick={() => saving.run(item)}
        />
      </div>
    </li>
  );
});

interface HeadingProps {
  name: string;
  description?: string | null;
  expiresAt: string | null;
  branding: PortalBranding;
  fileCount: number;
  size: number;
  /** The one file that the page is about, which the button then downloads in place of an archive. */
  only?: ShownFile | undefined;
}

export function Heading({ name, description, expiresAt, branding, fileCount, size, only }: HeadingProps) {
  const saving = useDownload();
  useEffect(() => {
    document.title = name;
  }, [name]);
  const facts = [
    only ? only.name !== name && only.name : plural(fileCount, 'file'),
    formatBytes(size),
    expiresAt && `Available until ${formatDateTime(expiresAt)}`,
  ];
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-8 gap-y-4">
      <div className="flex min-w-0 flex-1 basis-80 flex-col gap-2 wrap-anywhere">
        <h1 className="text-2xl font-semibold tracking-tight md:text-3xl">{name}</h1>
        {description && <p className="max-w-2xl text-base whitespace-pre-wrap">{description}</p>}
        <p className="text-muted">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      {fileCount > 0 && (
        <Button
          variant="primary"
          size="lg"
          icon={Download}
          busy={saving.busy}
          style={backgroundStyle(branding.accentColor)}
          className="max-sm:w-full"
          onClick={() => saving.run(only)}
        >
          {only ? 'Download' : 'Download all'}
        </Button>
      )}
    </div>
  );
}

export const NoFiles = ({ branding }: { branding: PortalBranding }) => (
  <EmptyState icon={FolderOpen} title="No files yet">
    They appear here once {branding.name} adds them.
  </EmptyState>
);

export function Gallery({ items }: { items: ShownFile[] }) {
  const [shownId, setShownId] = useViewer();
  const shown = items.find(({ id }) => id === shownId);
  return (
    <>
      <ul aria-label="Files" className="grid grid-cols-2 gap-3 sm:grid-cols-3 md:gap-4 lg:grid-cols-4">
        {items.map((item) => (
          <Tile key={item.id} item={item} onShow={setShownId} />
        ))}
      </ul>
      {shown && <Lightbox items={items} item={shown} onShow={setShownId} />}
    </>
  );
}
