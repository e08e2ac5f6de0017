import type { ConfiguredSso } from '../../../contract/sso.js';
import { mutate } from '../../app/index.js';
import { Checkbox, Field, type FormValues, Input } from '../../ui/index.js';
import { SaveForm } from '../parts.js';
import { listFrom } from '../typed-values.js';

const save = ({ text, checked }: FormValues) =>
  mutate('PUT /api/platform/sso', {
    body: {
      issuer: text('issuer'),
      clientId: text('clientId'),
      clientSecret: text('clientSecret') || null,
      emailDomains: listFrom(text('domains')),
      trustEmail: checked('trustEmail'),
      enabled: true,
    },
  });

export function ProviderForm({ saved, readOnly }: { saved?: ConfiguredSso; readOnly: boolean }) {
  return (
    <SaveForm readOnly={readOnly} submitLabel={saved?.enabled ? 'Save' : 'Save and turn on'} onSubmit={save}>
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
          <Input name="domains" required placeholder="example.com" defaultValue={saved?.emailDomains.join(', ')} />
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
