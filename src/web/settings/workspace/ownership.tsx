import { useNavigate } from 'react-router';
import { client, mutate, useApi, useCan, useMe, useWorkspace, useWorkspaces } from '../../app/index.js';
import { queryClient } from '../../lib/queries.js';
import { Button, confirm, Field, FormDialog, Loaded, Notice, openDialog, Section, Select } from '../../ui/index.js';
import { confirmByName } from '../confirm-by-name.js';
import { ActionRow, Options } from '../parts.js';

function TransferDialog({ onClose }: { onClose(): void }) {
  const members = useApi('GET /api/workspaces/current/members');
  const others = members.data?.items.filter(({ role }) => role !== 'owner') ?? [];
  const choices = Object.fromEntries(others.map(({ userId, name, email }) => [userId, `${name} (${email})`]));
  return (
    <FormDialog
      danger
      title="Transfer ownership"
      description="You become an admin. Only the new owner can then manage admins, delete the workspace or give it back."
      submitLabel="Transfer ownership"
      disabled={others.length === 0}
      onSubmit={({ text }) => mutate('POST /api/workspaces/current/ownership', { body: { userId: text('owner') } })}
      onClose={onClose}
    >
      <Loaded query={members}>
        {() =>
          others.length === 0 ? (
            <Notice>You are the only member. Invite the new owner first.</Notice>
          ) : (
            <Field label="New owner">
              <Select name="owner" required>
                <Options of={{ '': 'Choose a member', ...choices }} />
              </Select>
            </Field>
          )
        }
      </Loaded>
    </FormDialog>
  );
}

export function Ownership() {
  const { name } = useWorkspace();
  const { ssoWorkspaceId } = useMe();
  const navigate = useNavigate();
  const isOwner = useCan()('workspace:own');
  const isLast = useWorkspaces().length === 1;

  // Only the list is read again: everything else on screen would now be refused.
  async function moveOn() {
    await queryClient.invalidateQueries({ queryKey: ['GET /api/workspaces'] });
    await navigate('/buckets');
  }
  const leave = () =>
    confirm({
      danger: true,
      title: `Leave “${name}”?`,
      description:
        'You lose access at once, and your S3 keys and any open invitations that you sent are revoked. Your files stay in the workspace.',
      confirmLabel: 'Leave workspace',
      onConfirm: () => client.request('POST /api/workspaces/current/leave').then(moveOn),
    });
  const remove = () =>
    confirmByName({
      kind: 'workspace',
      name,
      description: 'Every link, key and membership ends at once. All files and revisions are erased, with no trash.',
      onConfirm: () => client.request('DELETE /api/workspaces/current', { body: { name } }).then(moveOn),
    });

  if (!isOwner) {
    return (
      <ActionRow title="Leave this workspace" action={<Button onClick={leave}>Leave…</Button>}>
        To come back, you need a new invitation.
      </ActionRow>
    );
  }
  const obstacle = ssoWorkspaceId
    ? 'Sign in with your password to delete it.'
    : isLast && 'This is your only workspace. Create another before you delete it.';
  return (
    <Section title="Ownership">
      <ActionRow
        title="Transfer ownership"
        action={<Button onClick={() => openDialog((close) => <TransferDialog onClose={close} />)}>Transfer…</Button>}
      >
        Make another member the owner, and stay on as an admin.
      </ActionRow>
      <ActionRow
        title="Delete this workspace"
        action={
          <Button variant="danger" disabled={Boolean(obstacle)} onClick={remove}>
            Delete…
          </Button>
        }
      >
        {obstacle || 'Erases every file and breaks every link. It cannot be undone.'}
      </ActionRow>
    </Section>
  );
}
