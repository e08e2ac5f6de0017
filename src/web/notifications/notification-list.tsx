import { BellOff, Settings } from 'lucide-react';
import { Link } from 'react-router';
import type { Notification } from '../../contract/notifications.js';
import { client, mutate, useAction } from '../app/index.js';
import { Paged, withCursor } from '../settings/paged.js';
import { Button, buttonClass, cx, EmptyState, inPlainWords, Time } from '../ui/index.js';

const limit = 20;
const read = async (before?: string) =>
  withCursor(await client.request('GET /api/notifications', { query: { limit, before } }), limit);

function Entry({ entry: { url, title, body, readAt, createdAt }, onOpen }: { entry: Notification; onOpen(): void }) {
  const { pathname, search } = new URL(url, location.href);
  return (
    <li className="border-t">
      <Link
        to={pathname + search}
        onClick={onOpen}
        className="flex gap-2.5 px-3 py-2.5 -outline-offset-2 hover:bg-ink/4"
      >
        <span className={cx('mt-1.5 size-2 shrink-0 rounded-full', !readAt && 'bg-accent')} />
        <span className="flex min-w-0 flex-col gap-0.5 wrap-anywhere">
          <span className={cx(!readAt && 'font-medium')}>
            {!readAt && <span className="sr-only">Unread: </span>}
            {title}
          </span>
          <span className="text-xs text-muted">{inPlainWords(body)}</span>
          <span className="text-xs text-muted">
            <Time value={createdAt} />
          </span>
        </span>
      </Link>
    </li>
  );
}

export default function NotificationList({ anyUnread, onLeave }: { anyUnread: boolean; onLeave(): void }) {
  const markRead = useAction((ids?: string[]) => mutate('POST /api/notifications/read', { body: { ids } }));
  function open({ id, readAt }: Notification) {
    if (!readAt) void markRead.run([id]);
    onLeave();
  }
  return (
    <div className="pb-1">
      <div className="flex h-11 items-center gap-1 pr-1.5 pl-3">
        <h2 className="mr-auto font-semibold">Notifications</h2>
        {anyUnread && (
          <Button variant="ghost" size="sm" busy={markRead.busy} onClick={() => markRead.run()}>
            Mark all as read
          </Button>
        )}
        <Link
          to="/settings/notifications"
          aria-label="Notification settings"
          className={buttonClass({ variant: 'ghost', size: 'sm' })}
          onClick={onLeave}
        >
          <Settings />
        </Link>
      </div>
      <Paged queryKey={['notifications']} read={read}>
        {(entries) =>
          entries.length === 0 ? (
            <EmptyState icon={BellOff} title="Nothing new">
              Files to review and warnings about this workspace show here.
            </EmptyState>
          ) : (
            <ul>
              {entries.map((entry) => (
                <Entry key={entry.id} entry={entry} onOpen={() => open(entry)} />
              ))}
            </ul>
          )
        }
      </Paged>
    </div>
  );
}
