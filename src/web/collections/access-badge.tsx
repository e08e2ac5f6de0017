import { CalendarClock, CalendarX, EyeOff, Globe, LockKeyhole } from 'lucide-react';
import type { Collection } from '../../contract/collections.js';
import { parseTimestamp } from '../../contract/time.js';
import { Badge, formatDate } from '../ui/index.js';

export function AccessBadge({ collection: { accessMode, expiresAt } }: { collection: Collection }) {
  if (accessMode === 'private') return <Badge icon={EyeOff}>Private</Badge>;
  if (expiresAt && parseTimestamp(expiresAt) <= Date.now()) {
    return (
      <Badge tone="warning" icon={CalendarX}>
        Expired
      </Badge>
    );
  }
  const isLocked = accessMode === 'password';
  const openIcon = expiresAt ? CalendarClock : Globe;
  return (
    <Badge tone={isLocked ? 'accent' : 'success'} icon={isLocked ? LockKeyhole : openIcon}>
      {isLocked ? 'Password' : 'Public'}
      {expiresAt && ` until ${formatDate(expiresAt)}`}
    </Badge>
  );
}
