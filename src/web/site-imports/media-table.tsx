import { SearchX } from 'lucide-react';
import { Link } from 'react-router';
import type { SiteMedia } from '../../contract/site-imports.js';
import { filePath } from '../app/index.js';
import { RestoreButton } from '../imports/restore-button.js';
import {
  Badge,
  Button,
  type Column,
  CopyButton,
  EmptyState,
  FileIcon,
  formatBytes,
  inPlainWords,
  Popover,
  plural,
  Table,
} from '../ui/index.js';
import { readable } from './scan-status.js';

export const canImport = ({ broken, importStatus, trashedAssetId }: SiteMedia): boolean =>
  !broken && !trashedAssetId && (importStatus === null || importStatus === 'failed');

function Uses({ item: { references, pageUrls } }: { item: SiteMedia }) {
  if (pageUrls.length === 0) return <span className="text-muted">In a sitemap</span>;
  const trigger = (
    <Button variant="ghost" size="sm" className="-mr-2.5">
      {references}× on {plural(pageUrls.length, 'page')}
    </Button>
  );
  return (
    <Popover label="Pages that use it" trigger={trigger}>
      <ul className="flex flex-col gap-1.5 p-3">
        {pageUrls.map((url) => (
          <li key={url}>
            <a href={url} target="_blank" rel="noreferrer" className="wrap-anywhere hover:underline">
              {readable(url)}
            </a>
          </li>
        ))}
      </ul>
    </Popover>
  );
}

function statusCell({
  broken,
  importStatus,
  importedAssetId,
  trashedAssetId,
  isPrivate,
  newUrl,
  originalUrl,
}: SiteMedia) {
  if (broken) return <Badge tone="danger">Broken</Badge>;
  if (importStatus === 'pending') return <Badge tone="accent">Importing</Badge>;
  if (trashedAssetId) {
    return (
      <span className="flex items-center gap-1">
        <Badge tone="warning">In the trash</Badge>
        <RestoreButton assetIds={[trashedAssetId]} label="Restore" />
      </span>
    );
  }
  if (importStatus === 'failed') return <Badge tone="warning">Not imported</Badge>;
  if (!importedAssetId || !newUrl) return <Badge>Found</Badge>;
  return (
    <span className="flex items-center gap-1">
      <Link to={filePath(importedAssetId)} className="flex">
        <Badge tone="success">Imported</Badge>
      </Link>
      {isPrivate && <Badge tone="warning">Private</Badge>}
      <CopyButton value={newUrl} label={`Copy the new link of ${readable(originalUrl)}`} />
    </span>
  );
}

interface MediaTableProps {
  media: SiteMedia[];
  /** Absent for those who may only look. */
  choice?: { has(item: SiteMedia): boolean; set(item: SiteMedia, chosen: boolean): void };
}

export function MediaTable({ media, choice }: MediaTableProps) {
  function fileCell(item: SiteMedia) {
    const address = readable(item.originalUrl);
    const cut = address.replace(/\?.*/, '').lastIndexOf('/') + 1;
    return (
      <div className="flex items-center gap-3">
        {choice && (
          <input
            type="checkbox"
            aria-label={address}
            disabled={!canImport(item)}
            checked={choice.has(item)}
            onChange={({ target }) => choice.set(item, target.checked)}
            className="size-4 shrink-0"
          />
        )}
        <FileIcon contentType={item.contentType ?? `${item.mediaType}/`} className="max-md:hidden" />
        <div className="min-w-0 wrap-anywhere">
          <a
            href={item.originalUrl}
            target="_blank"
            rel="noreferrer"
            className="line-clamp-2 font-medium hover:underline"
          >
            {address.slice(cut)}
          </a>
          <p className="line-clamp-1 text-xs text-muted">{address.slice(0, cut)}</p>
          {item.error && <p className="text-xs text-danger">{inPlainWords(item.error)}</p>}
        </div>
      </div>
    );
  }
  const columns: Column<SiteMedia>[] = [
    { header: 'File', cell: fileCell },
    { header: 'Used', align: 'right', wideOnly: true, cell: (item) => <Uses item={item} /> },
    {
      header: 'Size',
      align: 'right',
      wideOnly: true,
      cell: ({ byteSize }) => byteSize !== null && formatBytes(byteSize),
    },
    { header: 'Status', cell: statusCell },
  ];
  const empty = <EmptyState icon={SearchX} title="No files match" />;
  return <Table label="Files" rows={media} rowKey={({ id }) => id} columns={columns} empty={empty} />;
}
