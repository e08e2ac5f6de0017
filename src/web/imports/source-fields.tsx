import { useState } from 'react';
import type { SourceSummary } from '../../contract/imports.js';
import { decodeText } from '../../contract/text.js';
import { describeOtherRows, maxUrlListBytes, readUrlList } from '../../contract/url-list.js';
import type { Body } from '../../sdk/index.js';
import { DropZone, Field, type FormFields, formatBytes, Input, messageOf, plural, Textarea } from '../ui/index.js';

export type SourceType = SourceSummary['type'];

const plain = { autoComplete: 'off', autoCapitalize: 'none', spellCheck: false };
const row = 'grid gap-4 sm:grid-cols-2';

export function CredentialFields({ type }: { type: SourceType }) {
  if (type === 'urls') return null;
  return (
    <div className={row}>
      <Field label={type === 's3' ? 'Access key ID' : 'API key'}>
        <Input name="key" required maxLength={256} {...plain} />
      </Field>
      <Field label={type === 's3' ? 'Secret access key' : 'API secret'} hint="Kept encrypted, until the import ends.">
        <Input name="secret" type="password" required maxLength={256} autoComplete="new-password" />
      </Field>
    </div>
  );
}

function UrlFields() {
  const [text, setText] = useState('');
  const [remark, setRemark] = useState<{ hint?: string; error?: string }>({});
  async function take(file: File) {
    try {
      if (file.size > maxUrlListBytes) throw new Error(`A list may have at most ${formatBytes(maxUrlListBytes)}`);
      const list = readUrlList(decodeText(new Uint8Array(await file.arrayBuffer())), file.name);
      setText(list.urls.join('\n'));
      setRemark({ hint: `${plural(list.urls.length, 'URL')} from ${file.name}. ${describeOtherRows(list) ?? ''}` });
    } catch (error) {
      setRemark({ error: messageOf(error) });
    }
  }
  return (
    <>
      <Field label="URLs" hint={remark.hint ?? 'One a line.'} error={remark.error}>
        <Textarea
          name="urls"
          required
          rows={5}
          wrap="off"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setRemark({});
          }}
          {...plain}
        />
      </Field>
      <DropZone label="Or choose a text or CSV file" onFiles={([file]) => take(file)} />
    </>
  );
}

/** `earlier` fills in the source of an import that is run again. */
export function SourceFields({ type, earlier }: { type: SourceType; earlier: SourceSummary | undefined }) {
  if (type === 'urls') return <UrlFields />;
  const s3 = earlier?.type === 's3' ? earlier : undefined;
  const cloudinary = earlier?.type === 'cloudinary' ? earlier : undefined;
  return (
    <>
      {type === 's3' ? (
        <div className={row}>
          <Field label="Endpoint" hint="Leave it empty for Amazon.">
            <Input
              name="endpoint"
              type="url"
              placeholder="https://minio.example.com"
              defaultValue={s3?.endpoint}
              {...plain}
            />
          </Field>
          <Field label="Region">
            <Input name="region" placeholder="us-east-1" pattern=" *[\w\-]+ *" defaultValue={s3?.region} {...plain} />
          </Field>
          <Field label="Bucket at the source" hint="Its name alone, without a slash.">
            <Input name="bucket" required pattern=" *\w[\w. \-]*" defaultValue={s3?.bucket} {...plain} />
          </Field>
          <Field label="Prefix" hint="Optional. Only keys that begin with it.">
            <Input name="prefix" maxLength={1024} defaultValue={s3?.prefix} {...plain} />
          </Field>
          <Field
            label="Public address"
            hint="Optional. What stands before the key in today's links."
            className="sm:col-span-2"
          >
            <Input
              name="publicUrl"
              type="url"
              placeholder="https://cdn.example.com"
              defaultValue={s3?.publicUrl}
              {...plain}
            />
          </Field>
        </div>
      ) : (
        <div className={row}>
          <Field label="Cloud name">
            <Input name="cloudName" required pattern=" *[\w\-]+ *" defaultValue={cloudinary?.cloudName} {...plain} />
          </Field>
          <Field label="API address" hint="Only for accounts in the EU or Asia.">
            <Input
              name="apiUrl"
              type="url"
              placeholder="https://api.cloudinary.com"
              defaultValue={cloudinary?.apiUrl}
              {...plain}
            />
          </Field>
        </div>
      )}
      <CredentialFields type={type} />
    </>
  );
}

const s3Credentials = ({ text }: FormFields) => ({ accessKeyId: text('key'), secretAccessKey: text('secret') });
const cloudinaryCredentials = ({ text }: FormFields) => ({ apiKey: text('key'), apiSecret: text('secret') });

export function readCredentials(type: SourceType, fields: FormFields) {
  if (type === 'urls') return {};
  return type === 's3' ? s3Credentials(fields) : cloudinaryCredentials(fields);
}

export function readSource(type: SourceType, fields: FormFields): Body<'POST /api/imports'>['source'] {
  const { text } = fields;
  const optional = (name: string) => text(name).trim() || undefined;
  if (type === 'cloudinary')
    return { type, cloudName: text('cloudName'), apiUrl: optional('apiUrl'), ...cloudinaryCredentials(fields) };
  if (type === 's3') {
    const place = { endpoint: optional('endpoint'), region: optional('region'), publicUrl: optional('publicUrl') };
    return { type, ...place, bucket: text('bucket'), prefix: text('prefix'), ...s3Credentials(fields) };
  }
  const list = readUrlList(text('urls'));
  const slip = describeOtherRows(list);
  if (slip) throw new Error(`${slip} Each must begin with https:// or http://`);
  return { type, urls: list.urls };
}
