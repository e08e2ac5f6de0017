import { type ReactNode, useState } from 'react';
import { linkTo, mutate, useNewestRevisions } from '../app/index.js';
import { Button, Checkbox, Field, Form, type FormValues, Input, Select } from '../ui/index.js';

const lifetimes = { '5 minutes': 300, '1 hour': 3600, '1 day': 86_400, '7 days': 604_800, '30 days': 2_592_000 };

interface SignLinkFormProps {
  assetId: string;
  /** The revision that is chosen at first. */
  v?: number;
  /** Image parameters for the link. */
  parameters?: Record<string, string | number>;
  /** Whether it is the link's to decide: a public file's history, like a hidden one, is its bucket's affair. */
  decidesHistory: boolean;
  onSigned(url: string): void;
  otherButtons?: ReactNode;
}

export function SignLinkForm({ assetId, v, parameters, decidesHistory, onSigned, otherButtons }: SignLinkFormProps) {
  const params = { asset_id: assetId };
  const revisions = useNewestRevisions(assetId).data?.items;
  const [isPinned, setPinned] = useState(v !== undefined);
  const offersHistory = decidesHistory && !isPinned;

  async function sign({ text, checked }: FormValues) {
    const revision = text('revision') ? Number(text('revision')) : undefined;
    const current_only = revision === undefined && !checked('history');
    const query = { ttl: Number(text('ttl')), name: text('name') || undefined, revision, current_only };
    const { token } = await mutate('POST /api/assets/{asset_id}/signed-url', { params, query });
    onSigned(linkTo(assetId, { ...parameters, v: revision, token }));
  }

  const footer = (busy: boolean) => (
    <div className="flex flex-wrap justify-end gap-2 pt-1">
      {otherButtons}
      <Button type="submit" variant="primary" busy={busy}>
        Create signed link
      </Button>
    </div>
  );
  return (
    <Form onSubmit={sign} footer={footer}>
      <Field label="Who is it for? (optional)">
        <Input name="name" maxLength={200} autoComplete="off" />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Expires after">
          <Select name="ttl" defaultValue={lifetimes['7 days']}>
            {Object.entries(lifetimes).map(([label, seconds]) => (
              <option key={label} value={seconds}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Opens">
          <Select name="revision" defaultValue={v} onChange={({ target }) => setPinned(target.value !== '')}>
            <option value="">Always current</option>
            {[...new Set([...(v ? [v] : []), ...(revisions ?? []).map(({ versionNumber }) => versionNumber)])].map(
              (number) => (
                <option key={number} value={number}>
                  Revision {number} only
                </option>
              ),
            )}
          </Select>
        </Field>
      </div>
      {offersHistory && (
        <Checkbox
          name="history"
          label="Also open earlier revisions"
          hint="Otherwise the link hides the file’s history."
        />
      )}
    </Form>
  );
}
