import { mutate } from '../../app/index.js';
import { Button, Field, FormDialog, type FormValues, Input, openDialog, toast } from '../../ui/index.js';
import { ActionRow } from '../parts.js';

async function release({ text }: FormValues): Promise<void> {
  const params = { hostname: text('hostname').trim() };
  const { hostname } = await mutate('DELETE /api/admin/domains/{hostname}', { params });
  toast(`Released ${hostname}. Any workspace can now add it.`);
}

const ask = () =>
  openDialog((close) => (
    <FormDialog
      danger
      title="Release a domain"
      description="Every link under this name stops working. The next workspace to add it must verify it afresh."
      submitLabel="Release domain"
      onSubmit={release}
      onClose={close}
    >
      <Field label="Host name">
        <Input name="hostname" required maxLength={253} autoCapitalize="none" placeholder="files.example.com" />
      </Field>
    </FormDialog>
  ));

export const ReleaseDomain = () => (
  <ActionRow title="Delivery domains" action={<Button onClick={ask}>Release a domain…</Button>}>
    When a name has changed hands, take it from the workspace that added it.
  </ActionRow>
);
