import { Ban, CalendarX, CircleCheck, Download, FileX } from 'lucide-react';
import { saveUrl } from '../lib/save-url.js';
import { Door } from '../portal/access-screens.js';
import { Button, formatDateTime } from '../ui/index.js';
import type { Grant } from './use-share-visit.js';

const reasons = {
  share_expired: { icon: CalendarX, title: 'This link has expired' },
  share_spent: { icon: CircleCheck, title: 'This link has no downloads left' },
  share_revoked: { icon: Ban, title: 'This link has been withdrawn' },
  share_gone: { icon: FileX, title: 'What was shared here has been removed' },
};

interface ClosedProps {
  code: string | undefined;
  sender: string;
  grants: Grant[];
}

export function ClosedScreen({ code, sender, grants }: ClosedProps) {
  const [oldest] = grants;
  if (code !== 'share_spent' || !oldest) {
    const reason = reasons[code as keyof typeof reasons] ?? reasons.share_gone;
    return <Door {...reason} advice={`If you still need the files, ask ${sender} for a new link.`} />;
  }
  const until = formatDateTime(oldest.expiresAt);
  return (
    <Door {...reasons[code]} advice={`Your download has begun. If it fails, you can repeat it here until ${until}.`}>
      {grants.map(({ subject, name, url }) => (
        <Button key={subject} icon={Download} size="lg" onClick={() => saveUrl(url)}>
          <span className="truncate">{name}</span>
        </Button>
      ))}
    </Door>
  );
}
