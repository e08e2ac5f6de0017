import { CloudUpload, FolderOpen, FolderX, SearchX } from 'lucide-react';
import { useDeferredValue, useMemo, useState } from 'react';
import { Link, useNavigate, useSearchParams } from 'react-router';
import { folderPath, parentOf, useCan } from '../app/index.js';
import { type Entry, isFile } from '../file-actions/entries.js';
import { Button, buttonClass, EmptyState, formatBytes, Loaded, plural } from '../ui/index.js';
import { EntryGrid } from './entry-grid.js';
import { ListHeader } from './list-header.js';
import { SelectionBar, ViewBar, view } from './toolbar.js';
import { type Sorting, useFolder } from './use-folder.js';
import { useSelection } from './use-selection.js';

const fold = (text: string) => text.normalize().toLowerCase();

function summarise(entries: Entry[]): string {
  const files = entries.filter(isFile);
  const folders = entries.length - files.length;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return [
    folders && plural(folders, 'folder'),
    files.length && `${plural(files.length, 'file')}, ${formatBytes(bytes)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function useSorting(): [Sorting, (sorting: Sorting) => void] {
  const [search, setSearch] = useSearchParams();
  const sort = (['size', 'date'] as const).find((known) => known === search.get('sort')) ?? 'name';
  const change = (sorting: Sorting) => setSearch({ ...Object.fromEntries(search), ...sorting }, { replace: true });
  return [{ sort, order: search.get('order') === 'desc' ? 'desc' : 'asc' }, change];
}

export function FolderContents({ bucketId, path, onUpload }: { bucketId: string; path: string; onUpload(): void }) {
  const navigate = useNavigate();
  const canWrite = useCan()('assets:write');
  const tiles = view.use() === 'grid';
  const [sorting, onSort] = useSorting();
  const folder = useFolder(bucketId, path, sorting);
  const [filter, onFilter] = useState('');
  const wanted = fold(useDeferredValue(filter));
  const all = folder.data?.entries;
  const entries = useMemo(
    () => (wanted ? all?.filter(({ name }) => fold(name).includes(wanted)) : all) ?? [],
    [all, wanted],
  );
  const counted = useMemo(() => summarise(entries), [entries]);
  const selection = useSelection(entries, Boolean(folder.data?.revision));
  const summary = folder.data?.revision || !counted ? counted : `${counted} so far`;

  function empty() {
    if (folder.data?.isMissing)
      return (
        <EmptyState
          icon={FolderX}
          title="This folder is not here"
          action={
            <Link to={folderPath(bucketId, parentOf(path))} className={buttonClass()}>
              Go up a folder
            </Link>
          }
        >
          It was renamed, moved or deleted, or it went with its last file. The search at the top finds folders too.
        </EmptyState>
      );
    if (wanted)
      return (
        <EmptyState icon={SearchX} title={`Nothing here matches “${filter}”`}>
          The search at the top looks in every folder.
        </EmptyState>
      );
    if (!canWrite)
      return (
        <EmptyState icon={FolderOpen} title="This folder is empty">
          Your role can look at files, but not add them.
        </EmptyState>
      );
    return (
      <EmptyState
        icon={CloudUpload}
        title="This folder is empty"
        action={<Button onClick={onUpload}>Choose files</Button>}
      >
        Drop files or whole folders here, or paste a screenshot. Each file gets a link that never changes.
      </EmptyState>
    );
  }

  return (
    <>
      <div className="flex h-14 shrink-0 items-center gap-1 px-4 md:px-6">
        {selection.selected.length > 0 ? (
          <SelectionBar selection={selection} />
        ) : (
          <ViewBar {...{ summary, filter, sorting, onFilter, onSort }} />
        )}
      </div>
      <Loaded query={folder}>
        {() =>
          entries.length === 0 ? (
            empty()
          ) : (
            <EntryGrid
              {...{ entries, selection, tiles }}
              header={<ListHeader count={entries.length} {...{ selection, sorting, onSort }} />}
              onParent={() => navigate(path ? folderPath(bucketId, parentOf(path)) : '/buckets')}
            />
          )
        }
      </Loaded>
    </>
  );
}
