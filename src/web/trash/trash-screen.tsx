import { ArrowLeft, Trash2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import { BucketPicker, parentOf, useAction, useBucketNames, useCan, useMayDestroy } from '../app/index.js';
import {
  Button,
  Checkbox,
  type Column,
  EmptyState,
  FileIcon,
  FolderIcon,
  formatBytes,
  formatNumber,
  IconButton,
  Loaded,
  Notice,
  Page,
  PageHeader,
  plural,
  Table,
  Time,
} from '../ui/index.js';
import { deletePermanently, emptyTrash, restore } from './trash-actions.js';
import { idOf, isFolder, type TrashItem, useTrash } from './trash-items.js';

const details: Column<TrashItem>[] = [
  { header: 'Size', align: 'right', wideOnly: true, cell: ({ size }) => formatBytes(size) },
  { header: 'Deleted', wideOnly: true, cell: ({ trashedAt }) => <Time value={trashedAt} /> },
  {
    header: 'Kept until',
    wideOnly: true,
    cell: ({ expiresAt, holdsVersions }) => (holdsVersions ? 'Its S3 versions go' : <Time value={expiresAt} />),
  },
];

const mostSelected = 2000;

const buttons = (mayDelete: (item: TrashItem) => boolean): Column<TrashItem> => ({
  header: 'Actions',
  actions: true,
  cell: (item) => (
    <div className="flex gap-1">
      <Button size="sm" icon={Undo2} aria-label={`Restore ${item.name}`} onClick={() => restore([item])}>
        <span className="max-sm:hidden">Restore</span>
      </Button>
      {mayDelete(item) && (
        <IconButton
          size="sm"
          icon={Trash2}
          label={`Delete ${item.name} for good`}
          onClick={() => deletePermanently([item])}
        />
      )}
    </div>
  ),
});

export default function TrashScreen() {
  const canWrite = useCan()('assets:write');
  const [search, setSearch] = useSearchParams();
  const bucketId = search.get('bucket') ?? undefined;
  const folderId = search.get('folder') ?? undefined;
  const [ticked, setTicked] = useState<string[]>([]);
  const trash = useTrash(bucketId, folderId);
  const items = trash.data?.pages.flatMap((page) => page.items) ?? [];
  const selected = items.filter((item) => ticked.includes(idOf(item)));
  const bucketNameOf = useBucketNames();
  const mayDestroy = useMayDestroy();
  const mayDelete = (item: TrashItem) => mayDestroy(item.bucketId);
  const isAll = selected.length === items.length;
  const selectAll = useAction(async () => {
    let all = items;
    setTicked(all.map(idOf));
    for (let hasMore = trash.hasNextPage; hasMore && all.length < mostSelected; ) {
      const { data, hasNextPage } = await trash.fetchNextPage({ throwOnError: true });
      all = data?.pages.flatMap((page) => page.items) ?? [];
      hasMore = hasNextPage;
    }
    setTicked(all.map(idOf));
  });
  const count = `${formatNumber(selected.length)} selected${isAll && trash.hasNextPage ? ', with more not shown' : ''}`;
  const viewOf = (folder?: string) =>
    `?${new URLSearchParams({ ...(bucketId && { bucket: bucketId }), ...(folder && { folder }) })}`;

  const name: Column<TrashItem> = {
    header: 'Name',
    cell: (item) => (
      <div className="flex items-center gap-3">
        {canWrite && (
          <input
            type="checkbox"
            aria-label={`Select ${item.name}`}
            checked={ticked.includes(idOf(item))}
            onChange={({ target }) =>
              setTicked(target.checked ? [...ticked, idOf(item)] : ticked.filter((id) => id !== idOf(item)))
            }
            className="size-4 shrink-0"
          />
        )}
        {isFolder(item) ? <FolderIcon /> : <FileIcon contentType={item.contentType} />}
        <div className="wrap-anywhere">
          <p className="font-medium">
            {isFolder(item) ? (
              <Link className="hover:underline" to={viewOf(item.id)}>
                {item.name}
              </Link>
            ) : (
              item.name
            )}
          </p>
          <p className="text-xs text-muted">
            {bucketNameOf(item)}/{parentOf(isFolder(item) ? item.path.slice(0, -1) : item.key)}
            {isFolder(item) && ` · ${plural(item.files, 'file')}`}
          </p>
        </div>
      </div>
    ),
  };

  return (
    <Page>
      <PageHeader
        title="Trash"
        description="Files and folders stay here for 30 days and still count toward storage. A restored file keeps its link and revisions."
        actions={
          <>
            <BucketPicker
              aria-label="Bucket"
              none="All buckets"
              className="w-44"
              value={bucketId ?? ''}
              onChange={(bucket) => setSearch(bucket ? { bucket } : {})}
            />
            {canWrite && !folderId && items.every(mayDelete) && (
              <Button disabled={items.length === 0} onClick={() => emptyTrash(bucketId)}>
                Empty trash
              </Button>
            )}
          </>
        }
      />
      {folderId && (
        <Link className="flex items-center gap-1.5 self-start text-accent hover:underline" to={viewOf()}>
          <ArrowLeft className="size-4" /> All of the trash
        </Link>
      )}
      {canWrite && !items.every(mayDelete) && (
        <Notice>
          Files from a protected bucket can be restored, but only an owner or admin can delete them for good.
        </Notice>
      )}
      {canWrite && items.length > 1 && (
        <div className="-mb-3 flex min-h-7 flex-wrap items-center gap-2 pl-3.25 sm:pl-4.25">
          <Checkbox
            className="mr-auto"
            label={selectAll.busy ? 'Selecting…' : selected.length > 0 ? count : 'Select all'}
            checked={isAll || selectAll.busy}
            onChange={({ target }) => (target.checked ? selectAll.run() : setTicked([]))}
          />
          {selected.length > 0 && !selectAll.busy && (
            <>
              <Button size="sm" icon={Undo2} onClick={() => restore(selected)}>
                Restore selected
              </Button>
              {selected.every(mayDelete) && (
                <Button size="sm" icon={Trash2} onClick={() => deletePermanently(selected)}>
                  Delete
                </Button>
              )}
            </>
          )}
        </div>
      )}
      <Loaded query={trash}>
        {() => (
          <Table
            label="Trash"
            rows={items}
            rowKey={idOf}
            columns={[name, ...details, ...(canWrite ? [buttons(mayDelete)] : [])]}
            empty={
              <EmptyState
                icon={Trash2}
                title={folderId ? 'None of this folder’s files are in the trash' : 'The trash is empty'}
              >
                Files that you delete wait here, in case you want them back.
              </EmptyState>
            }
          />
        )}
      </Loaded>
      {trash.hasNextPage && (
        <Button className="self-center" busy={trash.isFetchingNextPage} onClick={() => trash.fetchNextPage()}>
          Show more
        </Button>
      )}
    </Page>
  );
}
