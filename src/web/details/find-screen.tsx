import { SearchX } from 'lucide-react';
import { useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { WorkspaceListing } from '../../contract/files.js';
import { client, filePath, Thumbnail, useBucketNames } from '../app/index.js';
import { fileItem } from '../file-actions/entries.js';
import { EntryMenuItems } from '../file-actions/entry-menu.js';
import { Paged } from '../settings/paged.js';
import {
  Button,
  Checkbox,
  type Column,
  EmptyState,
  formatBytes,
  formatNumber,
  Menu,
  Page,
  PageHeader,
  Table,
  Time,
} from '../ui/index.js';
import { FilterForm, queryOf } from './filter-form.js';
import { TagLinks } from './tag-links.js';

type FoundFile = WorkspaceListing['items'][number];

const facts: Column<FoundFile>[] = [
  { header: 'Tags', wideOnly: true, cell: ({ tags }) => <TagLinks tags={tags} /> },
  { header: 'Size', align: 'right', cell: ({ size }) => formatBytes(size) },
  { header: 'Modified', wideOnly: true, cell: ({ lastModified }) => <Time value={lastModified} /> },
];

function Results({ files }: { files: FoundFile[] }) {
  const [ticked, setTicked] = useState(new Set<string>());
  const bucketNameOf = useBucketNames();
  if (files.length === 0) {
    return (
      <EmptyState icon={SearchX} title="No file matches">
        Take away a filter, or tag files from their menu.
      </EmptyState>
    );
  }
  const selected = files.filter(({ id }) => ticked.has(id));
  const isAll = selected.length === files.length;
  function toggle(id: string) {
    const next = new Set(ticked);
    if (!next.delete(id)) next.add(id);
    setTicked(next);
  }
  const name: Column<FoundFile> = {
    header: 'Name',
    cell: ({ id, objectAssetId, name, contentType, etag, bucketId, bucketName, parent }) => (
      <div className="flex items-center gap-3">
        <input
          type="checkbox"
          aria-label={`Select ${name}`}
          checked={ticked.has(id)}
          onChange={() => toggle(id)}
          className="size-4 shrink-0"
        />
        <Thumbnail assetId={objectAssetId} contentType={contentType} stamp={etag} />
        <div className="min-w-0 wrap-anywhere">
          <Link to={filePath(objectAssetId)} className="font-medium hover:underline">
            {name}
          </Link>
          <p className="text-xs text-muted">{`${bucketNameOf({ bucketId, bucketName })}/${parent}`}</p>
        </div>
      </div>
    ),
  };
  return (
    <>
      <div className="flex h-8 items-center justify-between gap-3">
        <Checkbox
          label={`Select all ${formatNumber(files.length)} shown`}
          checked={isAll}
          onChange={() => setTicked(new Set(isAll ? [] : files.map(({ id }) => id)))}
        />
        {selected.length > 0 && (
          <Menu trigger={<Button>Actions for {formatNumber(selected.length)}</Button>}>
            <EntryMenuItems entries={selected.map((file) => fileItem(file.bucketId, file))} />
          </Menu>
        )}
      </div>
      <Table label="Files" rows={files} rowKey={({ id }) => id} columns={[name, ...facts]} />
    </>
  );
}

export default function FindScreen() {
  const [search, setSearch] = useSearchParams();
  const key = String(search);
  return (
    <Page>
      <PageHeader
        title="Find files"
        description="By tag, type, date and size, in every bucket. The oldest come first."
      />
      <FilterForm key={key} search={search} onChange={setSearch} />
      <Paged
        queryKey={['found', key]}
        read={(cursor) => client.files.listAll({ ...queryOf(search), limit: 50, cursor })}
      >
        {(files) => <Results key={key} files={files} />}
      </Paged>
    </Page>
  );
}
