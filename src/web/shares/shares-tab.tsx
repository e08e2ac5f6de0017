import { Send } from 'lucide-react';
import { type FileTabProps, useCan } from '../app/index.js';
import { fileItem } from '../file-actions/entries.js';
import { Button, EmptyState, Section } from '../ui/index.js';
import { send } from './send.js';
import { ShareTable } from './share-table.js';

export default function SharesTab({ file }: FileTabProps) {
  const action = useCan()('assets:write') && (
    <Button icon={Send} onClick={() => send(fileItem(file.bucketId, file))}>
      Send
    </Button>
  );
  const empty = (
    <EmptyState icon={Send} title="No open shares">
      Send the file with a password or a download limit, and see when it is fetched.
    </EmptyState>
  );
  return (
    <Section title="Open shares" description="Of this file, and of the folders that it is in." actions={action}>
      <ShareTable query={{ asset_id: file.objectAssetId }} empty={empty} />
    </Section>
  );
}
