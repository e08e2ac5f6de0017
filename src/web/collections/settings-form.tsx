import { useState } from 'react';
import type { AccessMode, Collection } from '../../contract/collections.js';
import { parseTimestamp } from '../../contract/time.js';
import { mutate, useCan } from '../app/index.js';
import { fromLocalInput, toLocalInput, zoneHint } from '../intake/local-time.js';
import {
  Button,
  Checkbox,
  Field,
  Form,
  type FormValues,
  Input,
  Section,
  Select,
  Textarea,
  toast,
} from '../ui/index.js';
import { BrandingFields, brandingOf } from './branding-fields.js';

const modes: Record<AccessMode, string> = {
  private: 'Nobody outside the workspace',
  public: 'Anyone with the link',
  password: 'Anyone with the link and the password',
  expiring: 'Anyone with the link, until a set time',
};

export function SettingsForm({ collection }: { collection: Collection }) {
  const canWrite = useCan()('assets:write');
  const [savedExpiry, setSavedExpiry] = useState(
    collection.expiresAt ? toLocalInput(parseTimestamp(collection.expiresAt)) : '',
  );
  const [accessMode, setAccessMode] = useState(collection.accessMode);
  const [expiry, setExpiry] = useState(savedExpiry);
  const [password, setPassword] = useState('');

  function chooseMode(mode: AccessMode) {
    setAccessMode(mode);
    if (mode === 'public' && accessMode === 'expiring') setExpiry('');
  }

  async function save(values: FormValues) {
    const body = {
      ...values.changes((fields) => ({
        name: fields.text('name'),
        description: fields.text('description'),
        accessMode: fields.text('accessMode') as AccessMode,
        noindex: fields.checked('noindex'),
        ...(collection.canCustomizeBranding && brandingOf(fields)),
      })),
      ...(accessMode === 'password' && password && { accessMode, password }),
      ...(expiry !== savedExpiry && { expiresAt: expiry ? fromLocalInput(expiry) : null }),
    };
    await mutate('PATCH /api/collections/{collection_id}', { params: { collection_id: collection.id }, body });
    setPassword('');
    setSavedExpiry(expiry);
    toast('Saved');
  }

  const footer = (busy: boolean) => (
    <Button type="submit" variant="primary" busy={busy} disabled={!canWrite} className="self-start">
      Save
    </Button>
  );
  const passwordHint = collection.hasPassword
    ? 'Leave it empty to keep the present one. A new one locks out everyone who has opened the portal.'
    : 'At least 8 characters.';
  return (
    <Form onSubmit={save} footer={footer} className="max-w-2xl">
      <fieldset disabled={!canWrite} className="flex min-w-0 flex-col gap-7">
        <Section title="Sharing">
          <Field label="Who can open it" hint="Visitors see every file in it, private ones too.">
            <Select
              name="accessMode"
              value={accessMode}
              onChange={({ target }) => chooseMode(target.value as AccessMode)}
            >
              {Object.entries(modes).map(([mode, label]) => (
                <option key={mode} value={mode}>
                  {label}
                </option>
              ))}
            </Select>
          </Field>
          {accessMode === 'password' && (
            <Field label="Password" hint={passwordHint}>
              <Input
                type="password"
                autoComplete="new-password"
                required={!collection.hasPassword}
                minLength={8}
                maxLength={128}
                value={password}
                onChange={({ target }) => setPassword(target.value)}
              />
            </Field>
          )}
          {accessMode !== 'private' && (
            <Field label={accessMode === 'expiring' ? 'Expires' : 'Expires (optional)'} hint={zoneHint}>
              <Input
                type="datetime-local"
                required={accessMode === 'expiring'}
                value={expiry}
                onChange={({ target }) => setExpiry(target.value)}
              />
            </Field>
          )}
          <Checkbox name="noindex" label="Ask search engines not to list it" defaultChecked={collection.noindex} />
        </Section>
        <Section title="Page">
          <Field label="Name" hint="The link stays the same when the name changes.">
            <Input name="name" required maxLength={200} defaultValue={collection.name} />
          </Field>
          <Field label="Description">
            <Textarea name="description" maxLength={2000} defaultValue={collection.description ?? ''} />
          </Field>
        </Section>
        <Section title="Branding">
          <BrandingFields collection={collection} />
        </Section>
      </fieldset>
    </Form>
  );
}
