import { Lock } from 'lucide-react';
import type { ShareReport } from '../../contract/shares.js';
import { mutate, useAction, useCan } from '../app/index.js';
import { LocalLinkWarning } from '../file-actions/link-warnings.js';
import { Button, CopyField, Notice } from '../ui/index.js';

/** A share's link, with whatever its sender should know before passing it on. */
export function ShareLink({ share: { url, warnings, assetId } }: { share: ShareReport }) {
  const canWrite = useCan()('assets:write');
  const closing = useAction(
    (id: string) =>
      mutate('PATCH /api/assets/object/{asset_id}', { params: { asset_id: id }, body: { visibility: 'private' } }),
    'The file is now private.',
  );
  const action = assetId && canWrite && (
    <Button size="sm" icon={Lock} busy={closing.busy} onClick={() => closing.run(assetId)}>
      Make private
    </Button>
  );
  return (
    <>
      <CopyField label="share link" value={url} />
      {warnings.map(({ code, message }) => (
        <Notice key={code} tone="warning" action={action}>
          {message}
        </Notice>
      ))}
      <LocalLinkWarning />
    </>
  );
}
