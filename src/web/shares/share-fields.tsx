import type { Share, ShareChange } from '../../contract/shares.js';
import { parseTimestamp } from '../../sdk/index.js';
import { useNewestRevisions } from '../app/index.js';
import { fromLocalInput, toLocalInput, zoneHint } from '../intake/local-time.js';
import { Checkbox, Field, type FormFields, Input, Select } from '../ui/index.js';

const expiryInput = (share?: Share): string => (share?.expiresAt ? toLocalInput(parseTimestamp(share.expiresAt)) : '');

function RevisionField({ assetId, pinned }: { assetId: string; pinned: number | null }) {
  const revisions = useNewestRevisions(assetId).data?.items ?? [];
  const numbers = new Set([...(pinned ? [pinned] : []), ...revisions.map(({ versionNumber }) => versionNumber)]);
  return (
    <Field label="Shows" hint="Visitors never see the other revisions.">
      <Select name="revision" defaultValue={pinned ?? ''}>
        <option value="">Always the current revision</option>
        {[...numbers].map((number) => (
          <option key={number} value={number}>
            Revision {number} only
          </option>
        ))}
      </Select>
    </Field>
  );
}

/** The options of a new share, or of `share`. `assetId` is null for a folder. */
export function ShareFields({ assetId, share }: { assetId: string | null; share?: Share }) {
  return (
    <>
      <Field label="Title (optional)" hint="Visitors see it in place of the name.">
        <Input name="name" maxLength={200} autoComplete="off" defaultValue={share?.name ?? ''} />
      </Field>
      <Field
        label={share?.hasPassword ? 'New password' : 'Password (optional)'}
        hint={
          share?.hasPassword ? 'Leave it empty to keep the password.' : 'At least 8 characters. Send it separately.'
        }
      >
        <Input name="password" type="password" minLength={8} maxLength={128} autoComplete="new-password" />
      </Field>
      {share?.hasPassword && <Checkbox name="open" label="Remove the password" />}
      <div className="grid gap-3 sm:grid-cols-2">
        <Field label="Expires (optional)" hint={zoneHint}>
          <Input name="expiresAt" type="datetime-local" max="9999-01-01T00:00" defaultValue={expiryInput(share)} />
        </Field>
        <Field label="Download limit (optional)" hint="With a limit, only thumbnails can be previewed.">
          <Input name="maxDownloads" type="number" min={1} max={1e9} defaultValue={share?.maxDownloads ?? ''} />
        </Field>
      </div>
      {assetId && <RevisionField assetId={assetId} pinned={share?.revision ?? null} />}
      <Checkbox name="notify" label="Tell me of the first download" defaultChecked={share?.notify ?? true} />
    </>
  );
}

export function readShareFields({ text, checked }: FormFields, share?: Share): ShareChange {
  const numberIn = (name: string) => (text(name) ? Number(text(name)) : null);
  const expiresAt = text('expiresAt') ? fromLocalInput(text('expiresAt')) : null;
  const isExpiryKept = text('expiresAt') === expiryInput(share);
  if (!isExpiryKept && expiresAt && parseTimestamp(expiresAt) <= Date.now())
    throw new Error('Choose an expiry in the future');
  if (checked('open') && text('password')) throw new Error('Either give a new password or remove it');
  return {
    name: text('name'),
    password: checked('open') ? null : text('password') || undefined,
    expiresAt: isExpiryKept ? undefined : expiresAt,
    maxDownloads: numberIn('maxDownloads'),
    revision: numberIn('revision'),
    notify: checked('notify'),
  };
}
