import type { InboxItem } from '../../contract/inbox.js';
import { Button, Notice } from '../ui/index.js';
import { ReopenButton } from '../widgets/reopen-button.js';

interface StaleNoticeProps {
  item: InboxItem;
  successor: InboxItem | undefined;
  onShow(item: InboxItem | undefined): void;
}

export function StaleNotice({ item, successor, onShow }: StaleNoticeProps) {
  return (
    <Notice
      tone="warning"
      className="mb-4"
      title={successor ? 'The sender has replaced this file' : 'This file no longer awaits review'}
    >
      {!successor && 'It has been decided, has expired, or could not be approved.'}
      <div className="mt-2 flex flex-wrap gap-2">
        {item.kind === 'widget' && <ReopenButton id={item.id} />}
        <Button className="max-w-full" onClick={() => onShow(successor)}>
          <span className="truncate">{successor ? `Show ${successor.filename}` : 'Continue'}</span>
        </Button>
      </div>
    </Notice>
  );
}
