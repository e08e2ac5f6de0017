import { type Scope, scopes } from '../../../contract/access.js';
import { mutate } from '../../app/index.js';
import { Checkbox, CopyField, Field, FormDialog, type FormValues, Input, Select } from '../../ui/index.js';
import { Group, reveal } from '../parts.js';
import { numberOrNull } from '../typed-values.js';
import { apiSnippets, Snippets } from './snippets.js';

const scopeNames: Record<Scope, string> = {
  'assets:read': 'Read files',
  'assets:write': 'Upload, change and delete files',
  'analytics:read': 'Read analytics and jobs',
  'workspace:read': 'Read members and settings',
  'workspace:admin': 'Change webhooks, domains and other settings',
};

async function create({ text, all }: FormValues) {
  if (all('scopes').length === 0) throw new Error('Choose at least one thing that the key may do');
  const { key } = await mutate('POST /api/workspaces/current/api-keys', {
    body: { name: text('name'), scopes: all('scopes'), expiresInDays: numberOrNull(text('days')) },
  });
  reveal(
    'Copy your API key',
    'It is not shown again. Keep it out of browsers and repositories.',
    <>
      <CopyField label="API key" value={key} />
      <Snippets of={apiSnippets(key)} />
    </>,
  );
}

export function NewApiKeyDialog({ onClose }: { onClose(): void }) {
  return (
    <FormDialog title="New API key" submitLabel="Create key" onSubmit={create} onClose={onClose}>
      <Field label="Name" hint="Where it will be used, such as “Website build”.">
        <Input name="name" required maxLength={200} autoComplete="off" />
      </Field>
      <Group legend="It may">
        {scopes.map((scope) => (
          <Checkbox
            key={scope}
            name="scopes"
            value={scope}
            label={scopeNames[scope]}
            hint={scope}
            defaultChecked={scope === 'assets:read'}
          />
        ))}
      </Group>
      <Field label="Expires">
        <Select name="days">
          <option value="">Never</option>
          {[7, 30, 90, 365].map((days) => (
            <option key={days} value={days}>
              In {days} days
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}
