import type { AdminWorkspace, SubscriptionChange } from '../../../contract/admin.js';
import type { PlanId } from '../../../contract/plans.js';
import { mutate, planNames } from '../../app/index.js';
import { Checkbox, Field, FormDialog, type FormValues, Input, Select } from '../../ui/index.js';
import { Options } from '../parts.js';

export const billingNames: Record<string, string> = { active: 'Active', past_due: 'Past due', cancelled: 'Cancelled' };
const mebibyte = 2 ** 20;

export function PlanDialog({ workspace, onClose }: { workspace: AdminWorkspace; onClose(): void }) {
  const endDay = workspace.periodEnd?.slice(0, 10) ?? '';
  const save = ({ changes }: FormValues) =>
    mutate('PATCH /api/admin/workspaces/{workspace_id}', {
      params: { workspace_id: workspace.id },
      body: changes(({ text, checked }) => ({
        plan: text('plan') as PlanId,
        billingStatus: text('status') as SubscriptionChange['billingStatus'],
        apiAccess: checked('api'),
        uploadLimitBytes: text('upload') ? Math.round(Number(text('upload')) * mebibyte) : null,
        periodEnd: text('end') || null,
      })),
    });
  return (
    <FormDialog
      title={`Plan of “${workspace.name}”`}
      description="A smaller plan deletes nothing, but refuses whatever would go beyond it."
      submitLabel="Save"
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Plan">
        <Select name="plan" defaultValue={workspace.plan}>
          <Options of={planNames} />
        </Select>
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Status" hint="An inactive plan counts as Hobby.">
          <Select name="status" defaultValue={workspace.billingStatus}>
            <Options of={billingNames} />
          </Select>
        </Field>
        <Field label="Ends (optional)" hint="At the start of that day, in UTC.">
          <Input name="end" type="date" defaultValue={endDay} />
        </Field>
      </div>
      <Field label="Largest upload, in MiB">
        <Input
          name="upload"
          type="number"
          min={0}
          step="any"
          placeholder="The plan’s limit"
          defaultValue={workspace.uploadLimitBytes ? workspace.uploadLimitBytes / mebibyte : ''}
        />
      </Field>
      <Checkbox
        name="api"
        defaultChecked={workspace.apiAccess}
        label="Its API keys work"
        hint="Untick to pause them all."
      />
    </FormDialog>
  );
}
