import { useState } from 'react';
import type { DeliveryPolicy } from '../../../contract/delivery-policy.js';
import { client, mutate, useApi } from '../../app/index.js';
import { Checkbox, Field, Input, Loaded, Notice, Select } from '../../ui/index.js';
import { Options, SaveForm } from '../parts.js';
import { listFrom } from '../typed-values.js';

const modes = { all: 'Every country', allow: 'Only the countries listed', deny: 'All but the countries listed' };
const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
const countryName = (code: string) => (/^[A-Z]{2}$/.test(code) && regions.of(code)) || `${code} (unknown)`;

const describe = ({ mode, countries }: DeliveryPolicy) =>
  mode === 'all' ? modes.all : `${modes[mode]}: ${countries.join(', ')}`;

function PolicyForm({ policy }: { policy: DeliveryPolicy }) {
  const [mode, setMode] = useState(policy.mode);
  const [typed, setTyped] = useState(policy.countries.join(', '));
  const countries = mode === 'all' ? [] : listFrom(typed.toUpperCase());
  const [known, setKnown] = useState(describe(policy));

  // A list means the opposite under the other mode, so two people's changes cannot be merged.
  async function save() {
    const stored = describe(await client.request('GET /api/platform/delivery-policy'));
    setKnown(stored);
    if (stored !== known) throw new Error(`Someone has just changed this to “${stored}”. Save again to replace that`);
    setKnown(describe(await mutate('PUT /api/platform/delivery-policy', { body: { mode, countries } })));
  }

  return (
    <SaveForm onSubmit={save}>
      <Field label="Deliver files to" className="max-w-xs">
        <Select value={mode} onChange={({ target }) => setMode(target.value as DeliveryPolicy['mode'])}>
          <Options of={modes} />
        </Select>
      </Field>
      {mode !== 'all' && (
        <>
          <Field
            label="Country codes"
            hint={countries.map(countryName).join(', ') || 'Two letters each, such as DE, FR, GB.'}
          >
            <Input required value={typed} onChange={({ target }) => setTyped(target.value)} />
          </Field>
          <p className="text-muted">
            Visitors from an unknown country are blocked too. If a CDN is in front, purge what it has cached.
          </p>
          {!policy.trustedProxyConfigured && (
            <Checkbox required label="I understand that, on this server, this blocks every visitor" />
          )}
        </>
      )}
    </SaveForm>
  );
}

export default function CountriesPage() {
  return (
    <Loaded query={useApi('GET /api/platform/delivery-policy', {}, { gcTime: 0 })}>
      {(policy) => (
        <>
          {!policy.trustedProxyConfigured && (
            <Notice
              tone={policy.mode === 'all' ? 'warning' : 'danger'}
              title={policy.mode === 'all' ? 'A country list would block everyone' : 'Every visitor is blocked'}
            >
              No trusted proxy is configured, so no visitor’s country is known. The operator sets one with
              HOLDFAST_TRUSTED_PROXIES and HOLDFAST_COUNTRY_HEADER.
            </Notice>
          )}
          <PolicyForm policy={policy} />
        </>
      )}
    </Loaded>
  );
}
