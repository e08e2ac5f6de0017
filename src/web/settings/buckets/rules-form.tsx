import type { Bucket, BucketSettings } from '../../../contract/buckets.js';
import { mutate, useCan, useServerInfo } from '../../app/index.js';
import { Checkbox, Field, type FormFields, type FormValues, Input } from '../../ui/index.js';
import { Group, SaveForm } from '../parts.js';
import { listFrom, numberOrNull } from '../typed-values.js';
import { PublicPresetField } from './public-preset-field.js';

/** What holds while a bucket has not chosen. */
const flagDefaults = {
  default_public: false,
  block_mime_mismatch: true,
  trash_on_delete: false,
  protected: false,
  serve_last_clean: false,
  html_download_only: true,
  svg_download_only: true,
  pdf_sanitize_enabled: false,
  presets_only: false,
  video_streaming: false,
  path_delivery: false,
  s3_public_acls: false,
  follow_renames: false,
} satisfies BucketSettings;

const settingsFrom = ({ text, checked }: FormFields): BucketSettings => ({
  ...Object.fromEntries(Object.keys(flagDefaults).map((name) => [name, checked(name)])),
  max_upload_mb: numberOrNull(text('max_upload_mb')),
  keep_revisions: numberOrNull(text('keep_revisions')),
  cache_seconds: numberOrNull(text('cache_seconds')),
  public_preset: text('public_preset') || null,
  allowed_extensions: listFrom(text('allowed_extensions')),
  allowed_mime_prefixes: listFrom(text('allowed_mime_prefixes')),
});

export function RulesForm({ bucket, readOnly }: { bucket: Bucket; readOnly: boolean }) {
  const settings = { ...flagDefaults, ...bucket.settings };
  const scanningOff = useServerInfo().data?.scanning === false;
  const isAdmin = useCan()('workspace:admin');
  const keepsLocked = settings.protected && !isAdmin;
  const flag = (name: keyof typeof flagDefaults, label: string, hint: string) => (
    <Checkbox {...{ name, label, hint }} defaultChecked={settings[name]} />
  );
  const figure = (name: 'max_upload_mb' | 'keep_revisions' | 'cache_seconds') => ({
    name,
    type: 'number',
    defaultValue: settings[name] ?? '',
    className: 'max-w-44',
  });
  const list = (name: 'allowed_extensions' | 'allowed_mime_prefixes') => (
    <Input name={name} placeholder="Any" autoCapitalize="none" defaultValue={settings[name]?.join(', ')} />
  );
  const save = (values: FormValues) =>
    mutate('POST /api/assets/{bucket_id}/settings', {
      params: { bucket_id: bucket.id },
      body: values.changes(settingsFrom),
    });

  return (
    <SaveForm saved={settings} readOnly={readOnly} onSubmit={save}>
      <Group legend="Uploads">
        {flag('default_public', 'Make new files public', 'They stay public even while the bucket is private.')}
        {flag('block_mime_mismatch', 'Refuse disguised files', 'Such as a web page that is sent as a picture.')}
        <div className="grid gap-3 sm:grid-cols-2">
          <Field label="Allowed extensions" hint="Such as png, pdf">
            {list('allowed_extensions')}
          </Field>
          <Field label="Allowed types" hint="Such as image/, application/pdf">
            {list('allowed_mime_prefixes')}
          </Field>
        </div>
        <Field label="Largest file, in MiB">
          <Input {...figure('max_upload_mb')} min={1} placeholder="The plan’s limit" />
        </Field>
      </Group>
      <hr />
      <Group legend="History">
        <fieldset disabled={!isAdmin}>
          {flag(
            'protected',
            'Protect this bucket',
            'Every delete goes to the trash. Only a signed-in owner or admin can erase anything, move files out, or change this and what is kept.',
          )}
        </fieldset>
        <fieldset disabled={keepsLocked} className="flex min-w-0 flex-col gap-3">
          {flag(
            'trash_on_delete',
            'Send every delete to the trash',
            'Also deletes through the API and S3, for 30 days.',
          )}
          <Field
            label="Revisions to keep"
            hint="A file’s older revisions are erased when it is next replaced, unless labelled, scheduled or pinned."
          >
            <Input {...figure('keep_revisions')} min={1} max={100_000} placeholder="All" />
          </Field>
        </fieldset>
      </Group>
      <hr />
      <Group legend="Links">
        {flag(
          'serve_last_clean',
          'Keep links working during a scan',
          `The previous revision is served until the new one is found clean.${scanningOff ? ' Scanning is off on this server.' : ''}`,
        )}
        {flag('html_download_only', 'Send HTML as a download', 'Otherwise it opens in the browser, without scripts.')}
        {flag('svg_download_only', 'Send SVG as a download', 'It still shows in an img element.')}
        {flag(
          'pdf_sanitize_enabled',
          'Sanitise PDFs',
          'Links serve a copy without active content. The original is kept.',
        )}
        {flag(
          'path_delivery',
          'Also serve files by path',
          bucket.slug
            ? `At /b/${bucket.slug}/… Such a link breaks when its file moves.`
            : 'It takes a bucket with a slug.',
        )}
        <Field label="Cache lifetime, in seconds" hint="How long caches may go on serving a replaced file.">
          <Input {...figure('cache_seconds')} min={0} max={31_536_000} placeholder="Standard" />
        </Field>
      </Group>
      <hr />
      <Group legend="Pictures and video">
        {flag('presets_only', 'Allow only image presets', 'Links with other sizes or formats stop working.')}
        <PublicPresetField saved={settings.public_preset} />
        {flag(
          'video_streaming',
          'Prepare videos for streaming',
          'Each gets versions that play on every device and connection. They take disk space.',
        )}
      </Group>
      <hr />
      <Group legend="S3 tools">
        {flag(
          'follow_renames',
          'Keep links when a tool renames a file',
          'Sync tools and mounted drives rename by copying and deleting. The file then keeps its link and revisions.',
        )}
        {flag(
          's3_public_acls',
          'Honour “public-read”',
          'Anyone can then read, at its S3 address, a file that an application uploads as public.',
        )}
      </Group>
    </SaveForm>
  );
}
