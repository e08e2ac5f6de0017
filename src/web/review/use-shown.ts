import { useState } from 'react';
import type { InboxItem } from '../../contract/inbox.js';
import { type Decide, decide } from './decisions.js';

const isSame = (a: InboxItem, b: InboxItem): boolean => a.id === b.id && a.hash === b.hash;

/** The file under the buttons. Only the reviewer changes it: by choosing another, or by deciding on this one. */
export function useShown(items: InboxItem[], total: number, firstId: string | null) {
  const [pinned, setPinned] = useState(() => items.find(({ id }) => id === firstId));
  const [decided, setDecided] = useState<InboxItem[]>([]);
  const [isDeciding, setDeciding] = useState(false);
  // The list may still have what was just decided, until its next reading shows.
  const next = items.find(
    (item) => !decided.some((other) => isSame(item, other) && item.submittedAt === other.submittedAt),
  );
  if (!pinned && next) setPinned(next);
  if (!pinned) return undefined;

  const listed = items.find((item) => isSame(item, pinned));
  const successor = listed ? undefined : items.find(({ id }) => id === pinned.id);
  const isBeyondList = total > items.length && pinned.submittedAt < (items.at(-1)?.submittedAt ?? '');
  const onDecide: Decide = async (action, choices) => {
    setDeciding(true);
    await decide(pinned, action, choices).finally(() => setDeciding(false));
    setDecided((earlier) => [...earlier, listed ?? pinned]);
    setPinned((shown) => (shown && isSame(shown, pinned) ? undefined : shown));
  };
  return {
    item: listed ?? pinned,
    isStale: !listed && !isDeciding && (successor !== undefined || !isBeyondList),
    /** What the sender has uploaded in its place. */
    successor,
    /** Without an item, the newest. */
    show: (item?: InboxItem) => setPinned(item),
    onDecide,
  };
}
