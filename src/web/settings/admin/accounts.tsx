import { SearchX } from 'lucide-react';
import type { AdminUser } from '../../../contract/admin.js';
import { client, mutate, useAction } from '../../app/index.js';
import {
  Badge,
  Button,
  type Column,
  CopyField,
  confirm,
  EmptyState,
  formatDate,
  formatDateTime,
  Table,
} from '../../ui/index.js';
import { Paged } from '../paged.js';
import { NameCell, reveal } from '../parts.js';

function ResetLink({ user: { id, email } }: { user: AdminUser }) {
  const reset = useAction(async () => {
    const { url, expiresAt } = await client.request('POST /api/admin/users/{user_id}/password-reset', {
      params: { user_id: id },
    });
    reveal(
      `Send this link to ${email}`,
      `Whoever opens it can set the account’s password, once, until ${formatDateTime(expiresAt)}.`,
      <CopyField label="reset link" value={url} />,
    );
  });
  return (
    <Button size="sm" aria-label={`Reset password of ${email}`} busy={reset.busy} onClick={() => reset.run()}>
      Reset password
    </Button>
  );
}

function ResetTwoFactor({ user: { id, email } }: { user: AdminUser }) {
  const ask = () =>
    confirm({
      danger: true,
      title: `Turn off two-factor sign-in for ${email}?`,
      description:
        'They are signed out everywhere, and their password alone opens the account. Make sure that it is they who ask.',
      confirmLabel: 'Turn it off',
      onConfirm: () => mutate('DELETE /api/admin/users/{user_id}/two-factor', { params: { user_id: id } }),
    });
  return (
    <Button size="sm" aria-label={`Reset two-factor sign-in of ${email}`} onClick={ask}>
      Reset two-factor
    </Button>
  );
}

const columns: Column<AdminUser>[] = [
  {
    header: 'Account',
    cell: ({ name, email, isOperator }) => <NameCell name={isOperator ? `${name} (operator)` : name} detail={email} />,
  },
  { header: 'Workspaces', align: 'right', wideOnly: true, cell: ({ workspaceCount }) => workspaceCount },
  { header: 'Joined', wideOnly: true, cell: ({ createdAt }) => formatDate(createdAt) },
  {
    header: 'Actions',
    actions: true,
    cell: (user) => (
      <span className="flex justify-end gap-1.5 max-sm:flex-col">
        {user.twoFactorEnabled && <ResetTwoFactor user={user} />}
        {user.hasPassword ? <ResetLink user={user} /> : <Badge>Single sign-on</Badge>}
      </span>
    ),
  },
];

export function Accounts({ search }: { search?: string }) {
  return (
    <Paged
      queryKey={['admin accounts', search]}
      read={(cursor) => client.request('GET /api/admin/users', { query: { search, cursor } })}
    >
      {(rows) => (
        <Table
          label="Accounts"
          rows={rows}
          rowKey={({ id }) => id}
          columns={columns}
          empty={<EmptyState icon={SearchX} title="No account matches" />}
        />
      )}
    </Paged>
  );
}
