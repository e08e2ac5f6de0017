import { sql } from 'kysely';
import { type DetailsChange, type FileDetails, maxTags } from '../../../../contract/details.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import type { LockedTx } from '../../locked.js';
import type { DetailedFile } from './tables.js';

/** Tags are found whatever their case and Unicode form. */
export const foldTag = (tag: string): string => tag.normalize().toLowerCase();

/** For the `select` of a query on `files`. `parseDetails` reads it. */
export const detailsColumn = sql<
  string | null
>`(select details from file_details where file_details.file_id = files.id)`.as('details');

export const parseDetails = (stored: string | null | undefined): FileDetails =>
  stored ? JSON.parse(stored) : { alt: null, description: null, tags: [], fields: {} };

export async function detailsOf(db: Reader, fileId: string): Promise<FileDetails> {
  const row = await db.selectFrom('file_details').select('details').where('file_id', '=', fileId).executeTakeFirst();
  return parseDetails(row?.details);
}

/** Sets what `change` names and keeps the rest. False if that changed nothing. */
export async function changeDetails(tx: LockedTx, file: DetailedFile, change: DetailsChange): Promise<boolean> {
  const before = await detailsOf(tx, file.id);
  const { alt = before.alt, description = before.description, tags = before.tags, fields = before.fields } = change;
  const after = {
    alt: alt?.trim() || null,
    description: description?.trim() || null,
    tags: [...new Set(tags)],
    fields,
  };
  if (after.tags.length > maxTags) fail(422, `${file.name} would have more than ${maxTags} tags`);
  const details = JSON.stringify(after);
  if (details === JSON.stringify(before)) return false;

  await tx
    .insertInto('file_details')
    .values({ file_id: file.id, details })
    .onConflict((conflict) => conflict.column('file_id').doUpdateSet({ details }))
    .execute();
  if (change.tags) await indexTags(tx, file, after.tags);
  return true;
}

async function indexTags(tx: LockedTx, { id, workspace_id, listing_id }: DetailedFile, tags: string[]): Promise<void> {
  await tx.deleteFrom('file_tags').where('file_id', '=', id).execute();
  if (tags.length === 0) return;
  await tx
    .insertInto('file_tags')
    .values(tags.map((tag) => ({ file_id: id, folded: foldTag(tag), tag, workspace_id, listing_id })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
