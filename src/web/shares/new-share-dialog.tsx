import { useState } from 'react';
import type { ShareReport } from '../../contract/shares.js';
import { mutate, useApi } from '../app/index.js';
import type { Entry } from '../file-actions/entries.js';
import { Button, Dialog, Form, type FormValues } from '../ui/index.js';
import { readShareFields, ShareFields } from './share-fields.js';
import { ShareLink } from './share-link.js';

/** Read again after each change, so that a warning goes once its cause is mended. */
function Created({ share }: { share: ShareReport }) {
  const latest = useApi('GET /api/shares/{share_id}', { params: { share_id: share.id } }).data;
  return <ShareLink share={latest ?? share} />;
}

export default function NewShareDialog({ entry, onClose }: { entry: Entry; onClose(): void }) {
  const [created, setCreated] = useState<ShareReport>();
  const assetId = entry.kind === 'file' ? entry.assetId : null;
  const title = `Send “${entry.name}”`;

  async function create(values: FormValues) {
    const target = assetId ? { assetId } : { bucketId: entry.bucketId, path: entry.key };
    setCreated(await mutate('POST /api/shares', { body: { ...target, ...readShareFields(values) } }));
  }

  if (created) {
    const description = 'Pass this link on. Under Shares you can see who came, change it or revoke it.';
    return (
      <Dialog size="md" {...{ title, description, onClose }} footer={<Button onClick={onClose}>Done</Button>}>
        <Created share={created} />
      </Dialog>
    );
  }
  const description = assetId
    ? 'Whoever has the link gets a page with this file, and needs no account.'
    : 'Whoever has the link sees all that is in this folder, private files and later additions too.';
  const footer = (busy: boolean) => (
    <div className="flex justify-end gap-2 pt-1">
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={busy}>
        Create share
      </Button>
    </div>
  );
  return (
    <Dialog size="md" {...{ title, description, onClose }}>
      <Form onSubmit={create} footer={footer}>
        <ShareFields assetId={assetId} />
      </Form>
    </Dialog>
  );
}
