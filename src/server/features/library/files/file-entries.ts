import type { FileEntry } from '../../../../contract/files.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Reader } from '../../../platform/db/index.js';
import { detailsColumn, parseDetails } from '../details/index.js';
import { mediaFactsColumn, parseMediaFacts } from '../media-facts/index.js';
import { effectiveVisibility } from './queries.js';
import type { FileRow, RevisionRow } from './tables.js';

export type EntryRow = Pick<FileRow, 'id' | 'listing_id' | 'key' | 'name' | 'visibility' | 'updated_at'> &
  Pick<RevisionRow, 'byte_size' | 'mime' | 'sha256'> & { details: string | null; media_facts: string | null };

/** Files, trashed or not, with what a listing shows of their current revisions. */
export const selectEntries = (db: Reader) =>
  db
    .selectFrom('files')
    .select(['files.id', 'listing_id', 'key', 'files.name', 'visibility', 'updated_at'])
    .select(['current_size as byte_size', 'current_mime as mime', 'current_sha256 as sha256', detailsColumn])
    .select(mediaFactsColumn('files.current_number'));

export function toFileEntry(file: EntryRow, bucketIsPrivate: number): FileEntry {
  // Spreading these would take longer than all the rest of an entry.
  const { alt, description, tags, fields } = parseDetails(file.details);
  const { width, height, thumbhash, color, pages, duration } = parseMediaFacts(file.media_facts);
  return {
    id: file.listing_id,
    objectAssetId: file.id,
    key: file.key,
    name: file.name,
    size: file.byte_size,
    lastModified: formatTimestamp(file.updated_at),
    visibility: effectiveVisibility(file.visibility, bucketIsPrivate),
    contentType: file.mime,
    etag: file.sha256,
    alt,
    description,
    tags,
    fields,
    width,
    height,
    thumbhash,
    color,
    pages,
    duration,
  };
}
