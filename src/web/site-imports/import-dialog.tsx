import { useState } from 'react';
import type { SiteMedia } from '../../contract/site-imports.js';
import { BucketPicker, client, mutate, useBuckets, useStart } from '../app/index.js';
import { Field, FormDialog, formatBytes, Input, Notice, plural } from '../ui/index.js';

/** A site need not say how large its files are. */
export function totalSize(media: SiteMedia[]): string {
  const known = media.reduce((sum, { byteSize }) => sum + (byteSize ?? 0), 0);
  if (media.every(({ byteSize, broken }) => broken || byteSize !== null)) return formatBytes(known);
  return known > 0 ? `At least ${formatBytes(known)}` : 'Size unknown';
}

export function ImportDialog({ scanId, media, onClose }: { scanId: string; media: SiteMedia[]; onClose(): void }) {
  const start = useStart();
  const params = { scan_id: scanId };
  const [bucketId, setBucketId] = useState('');
  const bucket = useBuckets().data?.find(({ id }) => id === bucketId);
  return (
    <FormDialog
      title={`Import ${plural(media.length, 'file')}`}
      description={`${totalSize(media)}. What was imported before keeps its link, and your own files are not overwritten.`}
      submitLabel="Import"
      onClose={onClose}
      onSubmit={({ text }) =>
        start({
          body: { bucketId, path: text('path'), mediaIds: media.map(({ id }) => id), restoreTrashed: false },
          send: (body) => mutate('POST /api/migration-scans/{scan_id}/import', { params, body }),
          read: () => client.request('GET /api/migration-scans/{scan_id}', { params }),
          findStarted: (now, before) =>
            now.status === 'importing' || now.updatedAt !== before.updatedAt ? now : undefined,
        })
      }
    >
      <Field label="Bucket">
        <BucketPicker value={bucketId} onChange={setBucketId} />
      </Field>
      {bucket?.isPrivate && (
        <Notice tone="warning" title="This bucket is private">
          The new links open for visitors only once it, or the files, are public.
        </Notice>
      )}
      <Field label="Folder" hint="Optional. The site's own folders are kept under it.">
        <Input name="path" maxLength={512} />
      </Field>
    </FormDialog>
  );
}
