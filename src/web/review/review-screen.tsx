import { Inbox } from 'lucide-react';
import { useRef, useState } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { InboxItem } from '../../contract/inbox.js';
import { useApi } from '../app/index.js';
import {
  Badge,
  buttonClass,
  EmptyState,
  FileIcon,
  Loaded,
  Page,
  PageHeader,
  plural,
  ThumbnailImage,
  Time,
} from '../ui/index.js';
import { kinds } from './decisions.js';
import { ReviewItem } from './review-item.js';
import { StaleNotice } from './stale-notice.js';
import { useShown } from './use-shown.js';

function Picture({ item }: { item: InboxItem }) {
  // Each reading of the list brings a new address, which would render the picture again.
  const [url, setUrl] = useState(item.thumbnailUrl);
  if (!url && item.thumbnailUrl) setUrl(item.thumbnailUrl);
  const icon = <FileIcon contentType={item.mime} />;
  return (
    <span className="relative grid size-9 shrink-0 place-items-center overflow-hidden rounded bg-subtle">
      {url ? <ThumbnailImage url={url} contentType={item.mime} fallback={icon} /> : icon}
    </span>
  );
}

function Queue({ items, total }: { items: InboxItem[]; total: number }) {
  const shown = useShown(items, total, useSearchParams()[0].get('item'));
  const detail = useRef<HTMLDivElement>(null);
  if (!shown) {
    const links = (
      <>
        <Link to="/requests" className={buttonClass()}>
          Request files
        </Link>
        <Link to="/widgets" className={buttonClass()}>
          Embed a widget
        </Link>
      </>
    );
    return (
      <EmptyState icon={Inbox} title="Nothing to review" action={links}>
        Files that arrive through a replacement request, a form or a widget wait here.
      </EmptyState>
    );
  }
  return (
    <div className="grid items-start gap-5 lg:grid-cols-[16rem_minmax(0,1fr)]">
      <nav aria-label="Waiting files" className="min-w-0 overflow-hidden rounded-lg border bg-surface">
        <p className="bg-canvas/60 px-3 py-2 text-xs font-medium text-muted">
          {plural(total, 'file')} waiting{total > items.length && `; the newest ${items.length} are shown`}
        </p>
        <ul className="max-h-48 overflow-y-auto lg:max-h-[70vh]">
          {items.map((item) => (
            <li key={item.id} className="border-t">
              <button
                type="button"
                aria-current={item === shown.item}
                onClick={() => {
                  shown.show(item);
                  detail.current?.scrollIntoView({ block: 'nearest' });
                }}
                className="flex w-full items-center gap-2.5 px-3 py-2 text-left -outline-offset-2 hover:bg-ink/4 aria-[current=true]:bg-accent-soft"
              >
                <Picture key={item.hash} item={item} />
                <span className="min-w-0">
                  <span className="block truncate font-medium">{item.filename}</span>
                  <span className="block truncate text-xs text-muted">
                    {kinds[item.kind].label} · <Time value={item.submittedAt} />
                  </span>
                  {item.sender && <span className="block truncate text-xs text-muted">{item.sender}</span>}
                  {item.isUnfinished && <Badge tone="warning">Unfinished</Badge>}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </nav>
      <div ref={detail} className="min-w-0">
        <div role="status">
          {shown.isStale && <StaleNotice item={shown.item} successor={shown.successor} onShow={shown.show} />}
        </div>
        <ReviewItem
          key={shown.item.id + shown.item.hash}
          item={shown.item}
          isStale={shown.isStale}
          onDecide={shown.onDecide}
        />
      </div>
    </div>
  );
}

export default function ReviewScreen() {
  const inbox = useApi('GET /api/inbox', {}, { refetchInterval: 15_000 });
  return (
    <Page>
      <PageHeader title="Review" description="Nothing from outside is published until someone here approves it." />
      <Loaded query={inbox}>{(waiting) => <Queue {...waiting} />}</Loaded>
    </Page>
  );
}
