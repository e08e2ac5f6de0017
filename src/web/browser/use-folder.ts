import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { FolderListing, FolderQuery } from '../../contract/files.js';
import { client } from '../app/index.js';
import { type Entry, fileItem, folderItem } from '../file-actions/entries.js';

export type Sorting = Pick<FolderQuery, 'sort' | 'order'>;

export interface Folder {
  entries: Entry[];
  /** Set once every page has arrived. */
  revision?: string;
  isMissing?: boolean;
}

const pageSize = 1000;
const names = new Intl.Collator(undefined, { numeric: true });

/** The server orders names by their bytes. A folder that came in one page is put in the order that people expect. */
function orderNaturally(page: FolderListing, { sort, order }: Sorting): void {
  const sign = sort === 'name' && order === 'desc' ? -1 : 1;
  const byName = (a: { name: string }, b: { name: string }) => sign * names.compare(a.name, b.name);
  page.folders.sort(byName);
  if (sort === 'name') page.items.sort(byName);
}

/** While a large folder is read again, what has not arrived yet is still shown from the last reading. */
function withOldRest(entries: Entry[], old: Entry[] = []): Entry[] {
  const lastKey = entries.at(-1)?.key;
  const position = old.findIndex(({ key }) => key === lastKey);
  if (position >= 0) return entries.concat(old.slice(position + 1));
  return old.length > entries.length ? old : entries;
}

/** The whole folder: the first page at once, the rest as it arrives. It follows changes made elsewhere. */
export function useFolder(bucketId: string, prefix: string, sorting: Sorting) {
  return useQuery<Folder>({
    queryKey: ['folder', bucketId, prefix, sorting],
    structuralSharing: false,
    // The old order stays until the new one arrives.
    placeholderData: keepPreviousData,
    refetchInterval: (query) => !query.state.error && 5000,
    async queryFn({ client: cache, queryKey, signal }) {
      const known = cache.getQueryData<Folder>(queryKey);
      if (known?.revision) {
        const { revision } = await client.request('GET /api/assets/{bucket_id}/objects', {
          params: { bucket_id: bucketId },
          query: { prefix, rev_only: true },
          signal,
        });
        if (revision === known.revision) return known;
      }
      let entries: Entry[] = [];
      let revision: string | undefined;
      for (let cursor: string | undefined; ; ) {
        const page = await client.files.list(bucketId, { prefix, ...sorting, limit: pageSize, cursor }, { signal });
        if (!cursor && !page.nextCursor) orderNaturally(page, sorting);
        revision ??= page.revision;
        entries = entries.concat(
          page.folders.map((folder) => folderItem(bucketId, folder)),
          page.items.map((file) => fileItem(bucketId, file)),
        );
        if (!page.nextCursor) return { entries, revision, isMissing: page.missing };
        cursor = page.nextCursor;
        cache.setQueryData<Folder>(queryKey, { entries: withOldRest(entries, known?.entries) });
      }
    },
  });
}
