import type { Client } from '../../sdk/index.js';
import { client } from '../app/index.js';
import { saveUrl } from '../lib/save-url.js';
import { plural } from '../ui/index.js';
import { type Entry, isFile } from './entries.js';
import { relocate } from './name-dialog.js';

export interface Place {
  bucketId: string;
  key: string;
}

function requireWhole({ skipped = 0 }: { skipped?: number }): void {
  if (skipped > 0) throw new Error(`${plural(skipped, 'file')} changed meanwhile and stayed behind`);
}

const folderCall = (entry: Entry, to: Place) => ({
  params: { bucket_id: entry.bucketId },
  query: { from_path: entry.key, to_path: to.key, to_bucket_id: to.bucketId },
});

export async function moveEntry(request: Client['request'], entry: Entry, to: Place): Promise<void> {
  if (to.bucketId === entry.bucketId) await relocate(request, entry, to.key);
  else if (isFile(entry))
    await request('PATCH /api/assets/object/{asset_id}', { params: { asset_id: entry.assetId }, body: to });
  else requireWhole(await request('POST /api/assets/{bucket_id}/folders/move', folderCall(entry, to)));
}

/** A copy beside its source gets another name. */
export async function copyEntry(request: Client['request'], entry: Entry, to: Place): Promise<void> {
  if (isFile(entry)) {
    const body = { ...to, ifTaken: 'rename' } as const;
    return void (await request('POST /api/assets/object/{asset_id}/copy', {
      params: { asset_id: entry.assetId },
      body,
    }));
  }
  const isBeside = to.bucketId === entry.bucketId && to.key === entry.key;
  const place = isBeside ? { ...to, key: `${to.key.slice(0, -1)} copy/` } : to;
  requireWhole(await request('POST /api/assets/{bucket_id}/folders/copy', folderCall(entry, place)));
}

export async function downloadAsZip(entries: Entry[]): Promise<void> {
  const assetIds = entries.filter(isFile).map(({ assetId }) => assetId);
  const folders = entries.filter((entry) => !isFile(entry)).map(({ bucketId, key }) => ({ bucketId, path: key }));
  saveUrl((await client.archives.create({ assetIds, folders })).url);
}
