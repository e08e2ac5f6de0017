import { useState } from 'react';
import type { CdnConnection } from '../../../contract/cdn.js';
import { type CdnProvider, defaultCallsPerMinute, maxCallsPerMinute } from '../../../contract/cdn-providers.js';
import { client, mutate, refresh, useCan } from '../../app/index.js';
import {
  Checkbox,
  Field,
  FormDialog,
  type FormFields,
  type FormValues,
  Input,
  Notice,
  Select,
} from '../../ui/index.js';
import { Options } from '../parts.js';
import { providerFields, providerNames } from './providers.js';

interface Props {
  /** Absent for a new one. */
  connection?: CdnConnection;
  onClose(): void;
}

const readOptions = ({ text, checked }: FormFields) => ({
  callsPerMinute: Number(text('callsPerMinute')),
  allWorkspaces: checked('allWorkspaces'),
});

/** The edits on top of what is stored now. A token belongs to its target, so a new target cannot be merged. */
async function mergeOptions(opened: CdnConnection, { changes }: FormValues) {
  const stored = (await client.request('GET /api/platform/cdn')).items.find(({ id }) => id === opened.id) ?? opened;
  if (stored.zone !== opened.zone || stored.url !== opened.url) {
    void refresh();
    throw new Error('Someone else has pointed this connection elsewhere. Close this and open it again to see where');
  }
  return { callsPerMinute: stored.callsPerMinute, allWorkspaces: stored.allWorkspaces, ...changes(readOptions) };
}

export function ConnectionDialog({ connection, onClose }: Props) {
  const [provider, setProvider] = useState<CdnProvider>(connection?.provider ?? 'cloudflare');
  const isOperator = useCan()('operator');
  const { target, token } = providerFields[provider];

  async function save(values: FormValues) {
    const { text } = values;
    const options = connection ? await mergeOptions(connection, values) : readOptions(values);
    const common = { ...options, token: text('token') };
    const body =
      provider === 'http'
        ? { ...common, provider, url: text('target') }
        : { ...common, provider, zone: text('target'), url: connection?.url ?? undefined };
    await (connection
      ? mutate('PUT /api/platform/cdn/{connection_id}', { params: { connection_id: connection.id }, body })
      : mutate('POST /api/platform/cdn', { body }));
  }

  return (
    <FormDialog
      title={connection ? `Change ${providerNames[provider]}` : 'Connect a CDN'}
      submitLabel={connection ? 'Save' : 'Connect'}
      onSubmit={save}
      onClose={onClose}
    >
      {!connection && (
        <Field label="Provider">
          <Select value={provider} onChange={(event) => setProvider(event.target.value as CdnProvider)}>
            <Options of={providerNames} />
          </Select>
        </Field>
      )}
      <div key={provider} className="contents">
        <Field {...target}>
          <Input
            name="target"
            data-field={provider === 'http' ? 'url' : 'zone'}
            type={provider === 'http' ? 'url' : 'text'}
            required
            maxLength={2048}
            autoComplete="off"
            defaultValue={connection?.zone ?? connection?.url ?? ''}
          />
        </Field>
        <Field label={token.label} hint={connection ? 'Enter it again: it is never shown or reused.' : token.hint}>
          <Input name="token" type="password" required minLength={16} maxLength={500} autoComplete="new-password" />
        </Field>
        <Field
          label="Calls a minute, at most"
          hint={provider === 'cloudflare' && 'The free plan allows 5. On a paid plan, raise it.'}
        >
          <Input
            name="callsPerMinute"
            type="number"
            required
            min={1}
            max={maxCallsPerMinute}
            defaultValue={connection?.callsPerMinute ?? defaultCallsPerMinute[provider]}
          />
        </Field>
      </div>
      {isOperator && (
        <Checkbox
          name="allWorkspaces"
          label="Purge for every workspace"
          hint="For a CDN in front of the whole server."
          defaultChecked={connection?.allWorkspaces}
        />
      )}
      {!connection && (
        <Notice>If the CDN is in use already, empty its cache once afterwards. Older copies may escape a purge.</Notice>
      )}
    </FormDialog>
  );
}
