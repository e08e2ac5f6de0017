import { File, LockKeyhole } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Share } from '../../contract/shares.js';
import type { Query } from '../../sdk/index.js';
import { client, mutate, nameOf, useCan } from '../app/index.js';
import { Paged } from '../settings/paged.js';
import { Badge, Button, type Column, CopyButton, confirm, FolderIcon, formatNumber, Table, Time } from '../ui/index.js';

const statusNames = { open: 'Open', expired: 'Expired', spent: 'Used up', revoked: 'Revoked', gone: 'Removed' };

export const titleOf = ({ name, path }: Share): string => name ?? nameOf(path);

export const downloadsOf = ({ downloads, maxDownloads }: Share): string =>
  formatNumber(downloads) + (maxDownloads === null ? '' : ` of ${formatNumber(maxDownloads)}`);

export const StatusBadges = ({ share: { status, hasPassword } }: { share: Share }) => (
  <span className="flex flex-wrap gap-1">
    <Badge tone={status === 'open' ? 'success' : 'neutral'}>{statusNames[status]}</Badge>
    {hasPassword && <Badge icon={LockKeyhole}>Password</Badge>}
  </span>
);

export const revoke = (share: Share) =>
  confirm({
    danger: true,
    title: `Revoke the share of “${titleOf(share)}”?`,
    description: 'Its link stops working at once and for good, for everyone who has it. The files stay.',
    confirmLabel: 'Revoke share',
    onConfirm: () => mutate('DELETE /api/shares/{share_id}', { params: { share_id: share.id } }),
  });

const columns: Column<Share>[] = [
  {
    header: 'Share',
    cell: (share) => (
      <Link to={`/shares/${share.id}`} className="flex items-center gap-2.5 font-medium wrap-anywhere hover:underline">
        {share.kind === 'folder' ? <FolderIcon /> : <File className="text-muted" />}
        {titleOf(share)}
      </Link>
    ),
  },
  { header: 'Status', cell: (share) => <StatusBadges share={share} /> },
  { header: 'Downloads', wideOnly: true, align: 'right', cell: downloadsOf },
  { header: 'Expires', wideOnly: true, cell: ({ expiresAt }) => (expiresAt ? <Time value={expiresAt} /> : 'Never') },
  { header: 'Created', wideOnly: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function ShareTable({ query, empty }: { query: Query<'GET /api/shares'>; empty: ReactNode }) {
  const canWrite = useCan()('assets:write');
  const buttons: Column<Share> = {
    header: 'Actions',
    actions: true,
    cell: (share) =>
      share.status !== 'revoked' && (
        <div className="flex items-center justify-end gap-1">
          {share.status === 'open' && <CopyButton value={share.url} label={`Copy the link of ${titleOf(share)}`} />}
          {canWrite && (
            <Button size="sm" aria-label={`Revoke ${titleOf(share)}`} onClick={() => revoke(share)}>
              Revoke
            </Button>
          )}
        </div>
      ),
  };
  return (
    <Paged queryKey={['shares', query]} read={(cursor) => client.shares.list({ ...query, cursor })}>
      {(rows) => <Table label="Shares" rowKey={({ id }) => id} columns={[...columns, buttons]} {...{ rows, empty }} />}
    </Paged>
  );
}
