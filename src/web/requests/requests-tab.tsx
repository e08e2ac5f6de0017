import { Send } from 'lucide-react';
import { type FileTabProps, nameOf, useApi, useCan } from '../app/index.js';
import { Button, Loaded, openDialog, Section } from '../ui/index.js';
import NewRequestDialog from './new-request-dialog.js';
import { RequestTable } from './request-table.js';

export default function RequestsTab({ file: { objectAssetId: assetId, key } }: FileTabProps) {
  const requests = useApi('GET /api/assets/{asset_id}/replacement-requests', { params: { asset_id: assetId } });
  const create = () =>
    openDialog((close) => <NewRequestDialog files={[{ assetId, name: nameOf(key) }]} onClose={close} />);
  const button = useCan()('assets:write') && (
    <Button icon={Send} onClick={create}>
      Request a new version
    </Button>
  );
  return (
    <Section
      title="Replacement requests"
      description="Let someone without an account update this file."
      actions={button}
    >
      <Loaded query={requests}>{(rows) => <RequestTable rows={rows} />}</Loaded>
    </Section>
  );
}
