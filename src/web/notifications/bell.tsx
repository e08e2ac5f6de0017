import { Bell as BellIcon } from 'lucide-react';
import { useState } from 'react';
import { useApi } from '../app/index.js';
import { Boundary, IconButton, onDemand, Popover } from '../ui/index.js';

const NotificationList = onDemand(() => import('./notification-list.js'));

export default function Bell() {
  const [open, setOpen] = useState(false);
  const unread = useApi('GET /api/notifications', { query: { limit: 1 } }, { refetchInterval: 60_000 }).data
    ?.unreadCount;
  const trigger = (
    <IconButton
      icon={BellIcon}
      label={unread ? `Notifications, ${unread} unread` : 'Notifications'}
      className="relative"
    >
      {Boolean(unread) && (
        <span className="absolute top-1 right-1 size-2.5 rounded-full border-2 border-surface bg-accent touch:top-2.5 touch:right-2.5" />
      )}
    </IconButton>
  );
  return (
    <Popover label="Notifications" trigger={trigger} open={open} onOpenChange={setOpen}>
      <Boundary>
        <NotificationList anyUnread={Boolean(unread)} onLeave={() => setOpen(false)} />
      </Boundary>
    </Popover>
  );
}
