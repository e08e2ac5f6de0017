import type { ConfiguredSso, SsoChange } from '../../../contract/sso.js';
import { client, mutate } from '../../app/index.js';
import { Checkbox, Field, type FormFields, type FormValues, Input } from '../../ui/index.js';
import { SaveForm } from '../parts.js';
import { listFrom } from '../typed-values.js';

/** The route replaces every setting, so those that `change` leaves out are sent as they are stored now. */
export async function changeSso(change: Partial<SsoChange>): Promise<void> {
  const stored = await client.request('GET /api/platform/sso');
  await mutate('PUT /api/platform/sso', {
    body: { ...(stored.configured && settingsOf(stored)), ...change } as SsoChange,
  });
}

const settingsOf = ({ issuer, clientId, emailDomains, trustEmail, enabled, enforce }: ConfiguredSso) => ({
  issuer,
  clientId,
  emailDomains,
  trustEmail,
  enabled,
  enforce,
});

const detailsFrom = ({ text, checked }: FormFields) => ({
  issuer: text('issuer'),
  clientId: text('clientId'),
  clientSecret: text('clientSecret') || null,
  emailDomains: listFrom(text('domains')),
  trustEmail: checked('trustEmail'),
});

export function ProviderForm({ saved, readOnly }: { saved?: ConfiguredSso; readOnly: boolean }) {
  const save = (values: FormValues) =>
    changeSso({
      ...(saved ? values.changes(detailsFrom) : detailsFrom(values)),
      ...(!saved?.enabled && { enabled: true }),
    });
  return (
    <SaveForm
      saved={saved && settingsOf(saved)}
      readOnly={readOnly}
      submitLabel={saved?.enabled ? 'Save' : 'Save and turn on'}
      onSubmit={save}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Issuer">
          <Input
            name="issuer"
            type="url"
            required
            placeholder="https://login.example.com"
            defaultValue={saved?.issuer}
          />
        </Field>
        <Field label="Email domains" hint="Anyone with such an address can join as a member.">
          <Input
            name="domains"
            data-field="emailDomains"
            required
            placeholder="example.com"
            defaultValue={saved?.emailDomains.join(', ')}
          />
        </Field>
        <Field label="Client ID">
          <Input name="clientId" required autoComplete="off" defaultValue={saved?.clientId} />
        </Field>
        <Field label="Client secret" hint={saved && 'Leave it empty to keep the saved one.'}>
          <Input name="clientSecret" type="password" required={!saved} minLength={8} autoComplete="new-password" />
        </Field>
      </div>
      <Checkbox
        name="trustEmail"
        defaultChecked={saved?.trustEmail}
        label="Trust addresses that the provider does not mark as verified"
        hint="Only if people cannot choose their own address there."
      />
    </SaveForm>
  );
}
