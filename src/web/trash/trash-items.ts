import { useInfiniteQuery } from '@tanstack/react-query';
import type { TrashEntry, TrashedFolder } from '../../contract/trash.js';
import { client } from '../app/index.js';

export type TrashItem = TrashEntry | TrashedFolder;

export const isFolder = (item: TrashItem): item is TrashedFolder => 'path' in item;
export const idOf = (item: TrashItem): string => (isFolder(item) ? item.id : item.assetId);

/** Folders are listed first, then the files that went with none. */
interface Position {
  isInFolders: boolean;
  cursor?: string | undefined;
}

/** The trash's top level, or the files of one trashed folder. */
export function useTrash(bucket_id: string | undefined, folder_id: string | undefined) {
  async function read({ isInFolders, cursor }: Position): Promise<{ items: TrashItem[]; next: Position | null }> {
    if (isInFolders) {
      const { items, nextCursor } = await client.request('GET /api/trash/folders', { query: { bucket_id, cursor } });
      if (nextCursor) return { items, next: { isInFolders, cursor: nextCursor } };
      const files = await read({ isInFolders: false });
      return { items: [...items, ...files.items], next: files.next };
    }
    const query = { bucket_id, folder_id, loose: !folder_id, cursor };
    const { items, nextCursor } = await client.request('GET /api/trash', { query });
    return { items, next: nextCursor ? { isInFolders, cursor: nextCursor } : null };
  }
  return useInfiniteQuery({
    queryKey: ['trash', bucket_id, folder_id],
    initialPageParam: { isInFolders: !folder_id } as Position,
    queryFn: ({ pageParam }) => read(pageParam),
    getNextPageParam: (page) => page.next,
  });
}
