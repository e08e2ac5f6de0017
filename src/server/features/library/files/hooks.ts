import type { ScanStatus } from '../../../../contract/revisions.js';
import { Hook } from '../../../platform/hooks.js';
import type { BucketRow } from '../buckets/index.js';
import type { FileRow, RevisionRow } from './tables.js';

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

/** Files went to the trash. A permanent delete needs no hook: foreign keys cascade. */
export const filesTrashed = new Hook<{ fileIds: string[] }>('files trashed');
