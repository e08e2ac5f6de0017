import { useQuery } from '@tanstack/react-query';
import { ArrowUp, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FileEntry } from '../../contract/files.js';
import { FolderIcon, formatNumber, IconButton, Input, Loaded } from '../ui/index.js';
import { parentOf } from './paths.js';
import { client } from './session.js';

const shownAtMost = 200;

export const chooserRow =
  'flex h-9 w-full items-center gap-2.5 rounded-md px-2 text-left -outline-offset-2 hover:bg-subtle disabled:opacity-50';

interface FolderChooserProps {
  bucketId: string;
  path: string;
  onNavigate(path: string): void;
  /** Folders that cannot be entered. */
  closed?: string[];
  /** Without it, only folders are listed. */
  renderFile?(file: FileEntry): ReactNode;
}

/** A small browser of one bucket, for dialogs. */
export function FolderChooser({ bucketId, path, onNavigate, closed, renderFile }: FolderChooserProps) {
  const listing = useQuery({
    queryKey: ['chooser', bucketId, path],
    queryFn: () => client.files.list(bucketId, { prefix: path }),
  });
  const [filter, setFilter] = useState('');
  const fold = (text: string) => text.normalize().toLowerCase();
  const matches = ({ name }: { name: string }) => fold(name).includes(fold(filter));
  const go = (to: string) => {
    setFilter('');
    onNavigate(to);
  };
  return (
    <div className="rounded-lg border">
      <div className="flex items-center gap-1.5 border-b p-1.5">
        <IconButton icon={ArrowUp} label="Up one folder" disabled={!path} onClick={() => go(parentOf(path))} />
        <span className="min-w-0 flex-1 truncate font-medium">{path || 'Top folder'}</span>
        <Input
          type="search"
          aria-label="Filter by name"
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
          className="max-w-36"
        />
      </div>
      <div className="h-64 overflow-y-auto p-1">
        <Loaded query={listing}>
          {(data) => {
            const folders = data.folders.filter(matches);
            const files = renderFile ? data.items.filter(matches) : [];
            return (
              <>
                {folders.slice(0, shownAtMost).map((folder) => (
                  <button
                    key={folder.path}
                    type="button"
                    disabled={closed?.includes(folder.path)}
                    onClick={() => go(folder.path)}
                    className={chooserRow}
                  >
                    <FolderIcon />
                    <span className="flex-1 truncate">{folder.name}</span>
                    <ChevronRight className="text-muted" />
                  </button>
                ))}
                {files.slice(0, shownAtMost).map((file) => renderFile?.(file))}
                {folders.length + files.length === 0 && (
                  <p className="py-24 text-center text-muted">{renderFile ? 'No files here.' : 'No folders here.'}</p>
                )}
                {Math.max(folders.length, files.length) > shownAtMost && (
                  <p className="p-2 text-muted">
                    Filter to see the rest of the {formatNumber(folders.length + files.length)}.
                  </p>
                )}
              </>
            );
          }}
        </Loaded>
      </div>
    </div>
  );
}
