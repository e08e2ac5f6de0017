import type { DestinationType } from '../../../contract/webhooks.js';
import { mutate } from '../../app/index.js';
import { Checkbox, CopyField, Field, FormDialog, type FormValues, Input, Select } from '../../ui/index.js';
import { Group, Options, reveal } from '../parts.js';
import { destinationNames, eventNames } from './names.js';

async function create({ text, all }: FormValues) {
  if (all('events').length === 0) throw new Error('Choose at least one event');
  const { secret } = await mutate('POST /api/platform/webhooks', {
    body: { url: text('url'), events: all('events'), destinationType: text('format') as DestinationType },
  });
  if (!secret) return;
  reveal(
    'Copy the signing secret',
    'It is not shown again. Your receiver checks X-Service-Signature with it, as the SDK’s verifyWebhook() does.',
    <CopyField label="signing secret" value={secret} />,
  );
}

export function NewWebhookDialog({ onClose }: { onClose(): void }) {
  return (
    <FormDialog title="New webhook" submitLabel="Add webhook" onSubmit={create} onClose={onClose}>
      <Field label="URL" hint="Public HTTPS, or a host that the operator has allowed.">
        <Input name="url" type="url" required maxLength={2048} placeholder="https://example.com/hooks/holdfast" />
      </Field>
      <Field label="Format">
        <Select name="format">
          <Options of={destinationNames} />
        </Select>
      </Field>
      <Group legend="Send when">
        {Object.entries(eventNames).map(([event, label], index) => (
          <Checkbox key={event} name="events" value={event} label={label} hint={event} defaultChecked={index === 0} />
        ))}
      </Group>
    </FormDialog>
  );
}
