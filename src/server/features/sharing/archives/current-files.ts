import { extname, parse } from 'node:path/posix';
import { ApiError, fail } from '../../../http/errors.js';
import type { BlobRef } from '../../../platform/blobs/index.js';
import { prefixEnd, type Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { enforcedPreset, representRevision } from '../../links/delivery/index.js';

const pageSize = 500;

const selectCurrent = (db: Reader) =>
  db
    .selectFrom('files')
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .innerJoin('revisions', (join) =>
      join.onRef('revisions.file_id', '=', 'files.id').onRef('revisions.number', '=', 'files.current_number'),
    )
    .innerJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select(['file_id', 'files.workspace_id', 'files.key', 'files.parent', 'files.name', 'files.updated_at'])
    .select(['revisions.number', 'revisions.mime', 'revisions.scan_status', 'revisions.byte_size'])
    .select(['revisions.blob_id', 'blobs.sha256', 'blobs.wrapped_key', 'buckets.settings as bucket_settings'])
    .where('files.trashed_at', 'is', null)
    .where('buckets.deleted_at', 'is', null);

export type CurrentFile = Awaited<ReturnType<ReturnType<typeof selectCurrent>['execute']>>[number];

/** The files in and below a folder, by key, each with its current revision. */
export async function* filesBelow(db: Reader, bucketId: string, folder: string): AsyncGenerator<CurrentFile> {
  const end = prefixEnd(folder);
  for (let after: string | undefined = folder; after !== undefined; ) {
    let query = selectCurrent(db).where('files.bucket_id', '=', bucketId).where('files.key', '>', after);
    if (end !== null) query = query.where('files.key', '<', end);
    const page: CurrentFile[] = await query.orderBy('files.key').limit(pageSize).execute();
    yield* page;
    after = page[pageSize - 1]?.key;
  }
}

/** Those of the files that the workspace has. */
export async function* filesAmong(db: Reader, workspaceId: string, ids: string[]): AsyncGenerator<CurrentFile> {
  for (let start = 0; start < ids.length; start += pageSize) {
    const some = ids.slice(start, start + pageSize);
    const page = await selectCurrent(db).where('files.id', 'in', some).orderBy('files.key').execute();
    yield* page.filter((file) => file.workspace_id === workspaceId);
  }
}

type Stored = Pick<CurrentFile, 'blob_id' | 'byte_size' | 'sha256' | 'wrapped_key'>;

export const storedBlobOf = ({ blob_id, byte_size, sha256, wrapped_key }: Stored): BlobRef => ({
  id: blob_id,
  size: byte_size,
  sha256,
  wrapped_key,
});

type Offered = Stored & Pick<CurrentFile, 'file_id' | 'number' | 'mime' | 'name' | 'bucket_settings'>;

/**
 * What the file's own download would give an outsider, which may be a sanitised or marked copy, and its name: `filename`,
 * with that copy's extension. A copy that cannot be made refuses the whole archive, by name.
 */
export async function publicContentOf(
  services: Services,
  file: Offered,
  filename: string,
  client: string,
): Promise<{ content: BlobRef; filename: string }> {
  const settings = bucketSettingsOf({ settings: file.bucket_settings });
  const isSanitized = file.mime === 'application/pdf' && settings.pdf_sanitize_enabled;
  if (!isSanitized && !enforcedPreset(file, settings)) return { content: storedBlobOf(file), filename };
  try {
    const claim = { assetId: file.file_id, version: file.number, audience: 'public', download: true } as const;
    const copy = await representRevision(services, claim, client);
    return { content: copy.blob, filename: isSanitized ? filename : parse(filename).name + extname(copy.filename) };
  } catch (error) {
    if (!(error instanceof ApiError) || error.status >= 500) throw error;
    const message = `${file.name}: ${error.message}`;
    return fail(422, error.code ? { code: error.code, message } : message);
  }
}
