// The rows only. Examining a file takes a render, so that is left to links/renditions.
import { sql } from 'kysely';
import type { MediaFacts } from '../../../../contract/media-facts.js';
import { insertRow, type Reader, type Tx } from '../../../platform/db/index.js';
import type { MediaFactsRow } from './tables.js';

type RevisionKey = Pick<MediaFactsRow, 'file_id' | 'number'>;

const unknown: MediaFacts = { width: null, height: null, thumbhash: null, color: null, pages: null, duration: null };

/** For the `select` of a query on `files`, with the column that holds the revision's number. `parseMediaFacts` reads it. */
export const mediaFactsColumn = (number: string) =>
  sql<string | null>`(select facts from media_facts
    where media_facts.file_id = files.id and media_facts.number = ${sql.ref(number)})`.as('media_facts');

export const parseMediaFacts = (stored: string | null | undefined): MediaFacts =>
  stored ? { ...unknown, ...JSON.parse(stored) } : unknown;

export async function mediaFactsOf(db: Reader, { file_id, number }: RevisionKey): Promise<MediaFacts> {
  const query = db
    .selectFrom('media_facts')
    .select('facts')
    .where('file_id', '=', file_id)
    .where('number', '=', number);
  return parseMediaFacts((await query.executeTakeFirst())?.facts);
}

/** Notes a new revision for examination, with what is known of it already. */
export function addMediaFacts(tx: Tx, { file_id, number }: RevisionKey, known: Partial<MediaFacts>): Promise<void> {
  return insertRow(tx, 'media_facts', { file_id, number, facts: JSON.stringify(known), due_at: 0 });
}

/** Puts an examination off. False if another node did so first, and has thereby taken it. */
export async function postponeMediaFacts(tx: Tx, row: RevisionKey & { due_at: number | null }, until: number) {
  const taken = await tx
    .updateTable('media_facts')
    .set({ due_at: until })
    .where('file_id', '=', row.file_id)
    .where('number', '=', row.number)
    .where('due_at', '=', row.due_at)
    .returning('number')
    .execute();
  return taken.length > 0;
}

export async function storeMediaFacts(tx: Tx, { file_id, number }: RevisionKey, facts: Partial<MediaFacts>) {
  await tx
    .updateTable('media_facts')
    .set({ facts: JSON.stringify(facts), due_at: null })
    .where('file_id', '=', file_id)
    .where('number', '=', number)
    .execute();
}
