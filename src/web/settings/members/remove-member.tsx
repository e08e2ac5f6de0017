import type { Member } from '../../../contract/members.js';
import { mutate, useApi } from '../../app/index.js';
import { Checkbox, FormDialog, type FormValues, Loaded, plural } from '../../ui/index.js';
import { NameCell } from '../parts.js';
import { roleNames } from './roles.js';

export function RemoveMemberDialog({ member: { userId, name }, onClose }: { member: Member; onClose(): void }) {
  const query = useApi('GET /api/workspaces/current/invitations');
  const open =
    query.data?.items.filter((entry) => entry.status === 'pending' && entry.invitedByUserId === userId) ?? [];
  const remove = ({ checked }: FormValues) =>
    mutate('DELETE /api/workspaces/current/members/{user_id}', {
      params: { user_id: userId },
      query: { keepInvitations: open.length > 0 && !checked('revoke') },
    });
  return (
    <FormDialog
      danger
      title={`Remove ${name}?`}
      description="They lose access at once, and their S3 keys are revoked. Their files and the API keys they made stay."
      submitLabel="Remove member"
      onSubmit={remove}
      onClose={onClose}
    >
      <Loaded query={query}>
        {() =>
          open.length > 0 && (
            <>
              <Checkbox
                name="revoke"
                defaultChecked
                label={`Revoke the ${plural(open.length, 'open invitation')} that they sent`}
                hint="Otherwise these addresses can still join."
              />
              <ul aria-label="Their open invitations" className="flex flex-col gap-2 rounded-lg border p-3">
                {open.map(({ id, email, role }) => (
                  <li key={id}>
                    <NameCell name={email} detail={roleNames[role]} />
                  </li>
                ))}
              </ul>
            </>
          )
        }
      </Loaded>
    </FormDialog>
  );
}
