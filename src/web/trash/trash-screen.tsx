import { useInfiniteQuery } from '@tanstack/react-query';
import { Trash2, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { useSearchParams } from 'react-router';
import type { TrashEntry } from '../../contract/trash.js';
import { BucketPicker, client, parentOf, useCan } from '../app/index.js';
import {
  Button,
  Checkbox,
  type Column,
  EmptyState,
  FileIcon,
  formatBytes,
  formatNumber,
  IconButton,
  Loaded,
  Page,
  PageHeader,
  Table,
  Time,
} from '../ui/index.js';
import { deletePermanently, emptyTrash, restore } from './trash-actions.js';

const details: Column<TrashEntry>[] = [
  { header: 'Size', align: 'right', wideOnly: true, cell: ({ size }) => formatBytes(size) },
  { header: 'Deleted', wideOnly: true, cell: ({ trashedAt }) => <Time value={trashedAt} /> },
  { header: 'Kept until', wideOnly: true, cell: ({ expiresAt }) => <Time value={expiresAt} /> },
];

const buttons: Column<TrashEntry> = {
  header: 'Actions',
  actions: true,
  cell: (file) => (
    <div className="flex gap-1">
      <Button size="sm" icon={Undo2} aria-label={`Restore ${file.name}`} onClick={() => restore([file])}>
        <span className="max-sm:hidden">Restore</span>
      </Button>
      <IconButton
        size="sm"
        icon={Trash2}
        label={`Delete ${file.name} for good`}
        onClick={() => deletePermanently([file])}
      />
    </div>
  ),
};

export default function TrashScreen() {
  const canWrite = useCan()('assets:write');
  const [search, setSearch] = useSearchParams();
  const bucketId = search.get('bucket') ?? undefined;
  const [ticked, setTicked] = useState<string[]>([]);
  const trash = useInfiniteQuery({
    queryKey: ['trash', bucketId],
    initialPageParam: undefined as string | undefined,
    queryFn: ({ pageParam: cursor }) => client.request('GET /api/trash', { query: { bucket_id: bucketId, cursor } }),
    getNextPageParam: (page) => page.nextCursor,
  });
  const files = trash.data?.pages.flatMap((page) => page.items) ?? [];
  const selected = files.filter(({ assetId }) => ticked.includes(assetId));

  const name: Column<TrashEntry> = {
    header: 'Name',
    cell: ({ assetId, name, key, bucketName, contentType }) => (
      <div className="flex items-center gap-3">
        {canWrite && (
          <input
            type="checkbox"
            aria-label={`Select ${name}`}
            checked={ticked.includes(assetId)}
            onChange={({ target }) =>
              setTicked(target.checked ? [...ticked, assetId] : ticked.filter((id) => id !== assetId))
            }
            className="size-4 shrink-0"
          />
        )}
        <FileIcon contentType={contentType} />
        <div className="wrap-anywhere">
          <p className="font-medium">{name}</p>
          <p className="text-xs text-muted">
            {bucketName}/{parentOf(key)}
          </p>
        </div>
      </div>
    ),
  };

  return (
    <Page>
      <PageHeader
        title="Trash"
        description="Files stay here for 30 days and still count toward storage. A restored file keeps its link and revisions."
        actions={
          <>
            <BucketPicker
              aria-label="Bucket"
              none="All buckets"
              className="w-44"
              value={bucketId ?? ''}
              onChange={(bucket) => setSearch(bucket ? { bucket } : {})}
            />
            {canWrite && (
              <Button disabled={files.length === 0} onClick={() => emptyTrash(bucketId)}>
                Empty trash
              </Button>
            )}
          </>
        }
      />
      {canWrite && files.length > 1 && (
        <div className="-mb-3 flex min-h-7 flex-wrap items-center gap-2 pl-4.25">
          <Checkbox
            className="mr-auto"
            label={selected.length > 0 ? `${formatNumber(selected.length)} selected` : 'Select all'}
            checked={selected.length === files.length}
            onChange={({ target }) => setTicked(target.checked ? files.map(({ assetId }) => assetId) : [])}
          />
          {selected.length > 0 && (
            <>
              <Button size="sm" icon={Undo2} onClick={() => restore(selected)}>
                Restore selected
              </Button>
              <Button size="sm" icon={Trash2} onClick={() => deletePermanently(selected)}>
                Delete
              </Button>
            </>
          )}
        </div>
      )}
      <Loaded query={trash}>
        {() => (
          <Table
            label="Trash"
            rows={files}
            rowKey={(file) => file.assetId}
            columns={[name, ...details, ...(canWrite ? [buttons] : [])]}
            empty={
              <EmptyState icon={Trash2} title="The trash is empty">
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
