import { KeyRound, Plus } from 'lucide-react';
import type { SignedLinkGrant } from '../../contract/signed-links.js';
import { parseTimestamp } from '../../sdk/index.js';
import { type FileTabProps, mutate, useApi, useCan } from '../app/index.js';
import { fileItem } from '../file-actions/entries.js';
import { openShareDialog } from '../file-actions/share.js';
import { Badge, Button, type Column, confirm, EmptyState, Loaded, Notice, Section, Table, Time } from '../ui/index.js';

function statusOf({ revokedAt, expiresAt, revisionDeleted }: SignedLinkGrant) {
  if (revokedAt) return 'Revoked';
  if (parseTimestamp(expiresAt) <= Date.now()) return 'Expired';
  return revisionDeleted ? 'Revision deleted' : 'Active';
}

const isActive = (grant: SignedLinkGrant) => statusOf(grant) === 'Active';

const columns: Column<SignedLinkGrant>[] = [
  {
    header: 'For',
    cell: ({ name }) =>
      name ? <span className="font-medium wrap-anywhere">{name}</span> : <span className="text-muted">Unnamed</span>,
  },
  {
    header: 'Status',
    cell: (grant) => <Badge tone={isActive(grant) ? 'success' : 'neutral'}>{statusOf(grant)}</Badge>,
  },
  {
    header: 'Opens',
    wideOnly: true,
    cell: ({ revisionNumber, currentOnly }) =>
      revisionNumber ? `Revision ${revisionNumber}` : currentOnly ? 'Current only' : 'Current, with history',
  },
  { header: 'Created', wideOnly: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  { header: 'Ends', cell: ({ revokedAt, expiresAt }) => <Time value={revokedAt ?? expiresAt} /> },
];

export default function SignedLinksTab({ file }: FileTabProps) {
  const item = fileItem(file.bucketId, file);
  const canWrite = useCan()('assets:write');
  const grants = useApi('GET /api/assets/{asset_id}/signed-urls', { params: { asset_id: item.assetId } });

  const revoke = ({ id, name }: SignedLinkGrant) =>
    confirm({
      danger: true,
      title: name ? `Revoke the link for “${name}”?` : 'Revoke this link?',
      description: 'It stops working at once, for everyone who has it. Other links are not affected.',
      confirmLabel: 'Revoke link',
      onConfirm: () =>
        mutate('DELETE /api/assets/{asset_id}/signed-urls/{grant_id}', {
          params: { asset_id: item.assetId, grant_id: id },
        }),
    });
  const buttons: Column<SignedLinkGrant> = {
    header: 'Actions',
    actions: true,
    cell: (grant) =>
      isActive(grant) && (
        <Button size="sm" onClick={() => revoke(grant)}>
          Revoke
        </Button>
      ),
  };

  return (
    <Section
      title="Signed links"
      description="Each opens this file while it is private, until it expires or you revoke it."
      actions={
        canWrite && (
          <Button icon={Plus} onClick={() => openShareDialog(item)}>
            New signed link
          </Button>
        )
      }
    >
      {!item.isPrivate && <Notice>This file is public, so its permanent link opens it without a signature.</Notice>}
      <Loaded query={grants}>
        {({ items }) => (
          <Table
            label="Signed links"
            rows={items}
            rowKey={({ id }) => id}
            columns={canWrite ? [...columns, buttons] : columns}
            empty={
              <EmptyState icon={KeyRound} title="No signed links yet">
                Make one for each recipient, and you can take back one without the others.
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Section>
  );
}
