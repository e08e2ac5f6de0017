import { useNavigate } from 'react-router';
import type { Me } from '../../contract/accounts.js';
import type { PlanId } from '../../contract/plans.js';
import { client, planNames } from '../app/index.js';
import { queryClient } from '../lib/queries.js';
import { Field, FormDialog, type FormValues, Input, Select } from '../ui/index.js';

export default function NewWorkspaceDialog({ me, onClose }: { me: Me; onClose(): void }) {
  const navigate = useNavigate();
  async function create({ text }: FormValues) {
    const plan = me.isOperator ? (text('plan') as PlanId) : undefined;
    const { id } = await client.request('POST /api/workspaces', { body: { name: text('name'), plan } });
    await queryClient.invalidateQueries({ queryKey: ['GET /api/workspaces'] });
    await navigate(`/buckets?workspace=${id}`);
  }
  return (
    <FormDialog
      title="New workspace"
      description="It has its own files, members and keys."
      submitLabel="Create workspace"
      onSubmit={create}
      onClose={onClose}
    >
      <Field label="Name">
        <Input name="name" required maxLength={200} />
      </Field>
      {me.isOperator && (
        <Field label="Plan" hint="Plans are quotas that you set as the operator.">
          <Select name="plan" defaultValue="self_hosted">
            {Object.entries(planNames).map(([id, name]) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </FormDialog>
  );
}
