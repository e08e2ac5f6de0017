import { sql } from 'kysely';
import { extensionsOf } from '../../../contract/conversion-formats.js';
import type { ConversionSource } from '../../../contract/conversions.js';
import { formatTimestamp } from '../../../contract/time.js';
import { validationError } from '../../http/errors.js';
import type { Services } from '../feature.js';
import { availableGroups } from './availability.js';

interface SourceQuery {
  q?: string | undefined;
  limit: number;
  cursor?: string | undefined;
}

function parseCursor(cursor: string): [updatedAt: number, id: string] {
  const [, updatedAt, id] = /^(\d{1,15})_([0-9a-f-]{36})$/.exec(cursor) ?? [];
  if (!id) throw validationError('query.cursor: not a nextCursor of this route');
  return [Number(updatedAt), id];
}

/** Both databases fold only ASCII here, so other letters are tried in each common case, composed and as a Mac types them. */
function contains(column: string, text: string) {
  const cases = [text, text.toLowerCase(), text.toUpperCase(), text.replace(/^./u, (first) => first.toUpperCase())];
  const spellings = new Set([text, ...cases.flatMap((cased) => [cased.normalize('NFC'), cased.normalize('NFD')])]);
  const tests = [...spellings].map(
    (spelling) => sql`lower(${sql.ref(column)}) like ${`%${foldAscii(spelling).replace(/[!%_]/g, '!$&')}%`} escape '!'`,
  );
  return sql<boolean>`(${sql.join(tests, sql` or `)})`;
}

const foldAscii = (text: string): string => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());

/** The workspace's files that can be converted here, last changed first. */
export async function listSources(
  { db, settings }: Services,
  workspaceId: string,
  { q, limit, cursor }: SourceQuery,
): Promise<{ items: ConversionSource[]; nextCursor: string | null }> {
  const inputs = new Set((await availableGroups(settings)).flatMap((group) => group.inputs));
  const endings = [...inputs].flatMap(extensionsOf).map((extension) => `%.${extension}`);
  const after = cursor ? parseCursor(cursor) : undefined;
  let query = db.read
    .selectFrom('files')
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .innerJoin('revisions', (on) => on.onRef('file_id', '=', 'files.id').onRef('number', '=', 'current_number'))
    .innerJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select(['files.id as assetId', 'files.name', 'byte_size as size', 'mime as contentType', 'number as version'])
    .select(['buckets.id as bucketId', 'buckets.name as bucketName', 'files.parent as path', 'files.updated_at'])
    .where('files.workspace_id', '=', workspaceId)
    .where('trashed_at', 'is', null)
    .where('buckets.deleted_at', 'is', null)
    .where('blobs.wrapped_key', 'is', null)
    .where('byte_size', '>', 0)
    .where((eb) => eb.or([eb('scan_status', 'is', null), eb('scan_status', '=', 'clean')]))
    .where((eb) => eb.or(endings.map((ending) => eb(sql`lower(files.name)`, 'like', ending))));
  const text = q?.replaceAll('\0', '').trim();
  if (text) query = query.where((eb) => eb.or([contains('files.key', text), contains('buckets.name', text)]));
  if (after) query = query.where(sql<boolean>`(files.updated_at, files.id) < (${after[0]}, ${after[1]})`);
  const page = query
    .orderBy('files.updated_at', 'desc')
    .orderBy('files.id', 'desc')
    .limit(limit + 1);
  const rows = await db.report(page);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows
      .slice(0, limit)
      .map(({ updated_at, ...file }) => ({ ...file, modifiedAt: formatTimestamp(updated_at) })),
    nextCursor: last ? `${last.updated_at}_${last.assetId}` : null,
  };
}
