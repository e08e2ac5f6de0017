import type { ScanStatus } from '../../../../contract/revisions.js';
import { Hook } from '../../../platform/hooks.js';
import type { BucketRow } from '../buckets/index.js';
import type { FileRow, FolderTaskRow, RevisionRow } from './tables.js';

/** A revision was added, whether or not it is current. */
export const revisionCommitted = new Hook<{ bucket: BucketRow; file: FileRow; revision: RevisionRow }>(
  'revision committed',
);

/** A revision's scan gave a result. After a temporary error another will follow. */
export const revisionScanned = new Hook<{ revision: RevisionRow; status: ScanStatus; isTemporary: boolean }>(
  'revision scanned',
);

/** Asks which revisions of a file must stay. Each listener answers with their numbers and why. */
export const revisionsNeeded = new Hook<{ fileId: string }, { number: number; reason: string }[]>('revisions needed');

/** A folder is about to be moved or, with no `to_path`, trashed. */
export const folderTaskBegun = new Hook<{ task: FolderTaskRow }>('folder task begun');
