import { Ban, CalendarX, CircleCheck, Download, FileX } from 'lucide-react';
import { useAction } from '../lib/anonymous.js';
import { AccessScreen } from '../portal/access-screens.js';
import { Button } from '../ui/index.js';
import type { PendingDownload } from './use-share-visit.js';

const reasons = {
  share_expired: { icon: CalendarX, title: 'This link has expired' },
  share_spent: { icon: CircleCheck, title: 'This link has no downloads left' },
  share_revoked: { icon: Ban, title: 'This link has been withdrawn' },
  share_gone: { icon: FileX, title: 'What was shared here has been removed' },
};

interface ClosedProps {
  code: string | undefined;
  sender: string;
  asked: PendingDownload[];
  onRepeat(download: PendingDownload): Promise<void>;
}

export function ClosedScreen({ code, sender, asked, onRepeat }: ClosedProps) {
  const saving = useAction(onRepeat);
  if (code !== 'share_spent' || asked.length === 0) {
    const reason = reasons[code as keyof typeof reasons] ?? reasons.share_gone;
    return <AccessScreen {...reason} advice={`If you still need the files, ask ${sender} for a new link.`} />;
  }
  return (
    <AccessScreen
      {...reasons[code]}
      advice="If your download did not finish, you can repeat it here for an hour after it began."
    >
      {asked.map((download) => (
        <Button key={download.key} icon={Download} size="lg" busy={saving.busy} onClick={() => saving.run(download)}>
          <span className="truncate">{download.name}</span>
        </Button>
      ))}
    </AccessScreen>
  );
}
