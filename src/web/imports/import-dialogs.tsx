import { useState } from 'react';
import { useNavigate } from 'react-router';
import { isImportOpen } from '../../contract/import-terms.js';
import type { Import } from '../../contract/imports.js';
import { addedRows, BucketPicker, client, mutate, useBuckets, useStart } from '../app/index.js';
import { Checkbox, Field, FormDialog, Input, Notice, Segmented } from '../ui/index.js';
import { CredentialFields, readCredentials, readSource, SourceFields, type SourceType } from './source-fields.js';

const sources = [
  { value: 's3', label: 'S3' },
  { value: 'cloudinary', label: 'Cloudinary' },
  { value: 'urls', label: 'List of URLs' },
] as const;

/** What a request and the import that it started have in common. The server tidies the folder's slashes. */
const gist = (run: Pick<Import, 'bucketId' | 'path' | 'dryRun'> & { source: { type: SourceType } }): string =>
  [run.bucketId, run.path.replace(/[\s/]/g, '').normalize(), run.source.type, run.dryRun].join();

/** With `earlier`, it runs that import again. */
export function NewImportDialog({ earlier, onClose }: { earlier?: Import; onClose(): void }) {
  const navigate = useNavigate();
  const start = useStart();
  const [type, setType] = useState<SourceType>(earlier?.source.type ?? 's3');
  const [bucketId, setBucketId] = useState(earlier?.bucketId ?? '');
  const bucket = useBuckets().data?.find(({ id }) => id === bucketId);
  return (
    <FormDialog
      title={earlier ? 'Run the import again' : 'New import'}
      description="Only what is new or has changed is fetched. Nothing is deleted, here or there."
      size="md"
      submitLabel="Start"
      onClose={onClose}
      onSubmit={async (fields) => {
        const body = {
          bucketId,
          path: fields.text('path'),
          source: readSource(type, fields),
          dryRun: fields.checked('dryRun'),
        };
        const run = await start({
          body,
          send: () => mutate('POST /api/imports', { body }),
          read: () => client.request('GET /api/imports'),
          findStarted: (now, before) => addedRows(now.items, before.items).find((added) => gist(added) === gist(body)),
        });
        await navigate(`/imports/${run.id}`);
      }}
    >
      <Segmented label="Source" value={type} options={sources} onChange={setType} />
      <SourceFields key={type} type={type} earlier={earlier?.source} />
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Into the bucket">
          <BucketPicker value={bucketId} onChange={setBucketId} />
        </Field>
        <Field label="Folder" hint="Optional. The source's folders go under it.">
          <Input name="path" maxLength={512} defaultValue={earlier?.path} />
        </Field>
      </div>
      {type === 's3' && bucket && !bucket.isPrivate && (
        <Notice tone="warning" title="This bucket is public">
          Every object gets a link that anyone can open, whatever the source allowed.
        </Notice>
      )}
      <Checkbox name="dryRun" label="Dry run" hint="Shows what would happen, and stores nothing." />
    </FormDialog>
  );
}

export function RetryDialog({ run: { id, source }, onClose }: { run: Import; onClose(): void }) {
  const start = useStart();
  const params = { import_id: id };
  return (
    <FormDialog
      title="Go on with the import"
      description="It takes the files that failed or were not reached."
      size="md"
      submitLabel="Go on"
      onClose={onClose}
      onSubmit={(fields) =>
        start({
          body: { source: readCredentials(source.type, fields) },
          send: (body) => mutate('POST /api/imports/{import_id}/retry', { params, body }),
          read: () => client.request('GET /api/imports/{import_id}', { params }),
          findStarted: (now, before) => (isImportOpen(now) || now.finishedAt !== before.finishedAt ? now : undefined),
        })
      }
    >
      <CredentialFields type={source.type} />
    </FormDialog>
  );
}
