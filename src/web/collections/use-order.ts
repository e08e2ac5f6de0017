import { useMutation } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import type { CollectionItem } from '../../contract/collections.js';
import { client, refresh } from '../app/index.js';
import { toastError } from '../ui/index.js';

/** The items in the order that the member last chose. A move shows at once, and moves are saved in turn. */
export function useOrder(collectionId: string, saved: CollectionItem[]) {
  const [unsaved, setUnsaved] = useState<CollectionItem[]>();
  const [announcement, setAnnouncement] = useState('');
  const latest = useRef<CollectionItem[]>(undefined);
  const items = unsaved ?? saved;

  const { mutate: save } = useMutation({
    scope: { id: collectionId },
    networkMode: 'always',
    async mutationFn(order: CollectionItem[]) {
      if (order !== latest.current) return;
      await client.collections.orderItems(collectionId, { itemIds: order.map(({ id }) => id) }).catch(toastError);
      await refresh();
      if (order === latest.current) setUnsaved(undefined);
    },
  });

  function move(from: number, to: number): void {
    const item = items[from];
    if (!item || !items[to] || from === to) return;
    latest.current = items.toSpliced(from, 1).toSpliced(to, 0, item);
    setUnsaved(latest.current);
    setAnnouncement(`${item.name} is now ${to + 1} of ${items.length}`);
    save(latest.current);
  }

  return { items, move, announcement };
}
