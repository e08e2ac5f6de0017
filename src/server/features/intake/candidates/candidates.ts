import { fail } from '../../../http/errors.js';
import type { StoredBlob } from '../../../platform/blobs/index.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { CandidateRow } from './tables.js';

export type Candidate = CandidateRow & { declared_type: string; blob: StoredBlob };

export const nothingToReviewMessage = 'No file awaits a decision';

export async function findCandidate({ db, blobs }: Services, slotId: string | null): Promise<Candidate | undefined> {
  const row = await db.read
    .selectFrom('candidates')
    .innerJoin('upload_slots', 'upload_slots.id', 'candidates.slot_id')
    .selectAll('candidates')
    .select(['declared_type', 'blob_id'])
    .where('slot_id', '=', slotId)
    .executeTakeFirst();
  const blob = row?.blob_id && (await blobs.find(db.read, row.blob_id));
  return blob ? { ...row, blob } : undefined;
}

export async function getCandidate(services: Services, slotId: string | null, status: 404 | 409): Promise<Candidate> {
  return (await findCandidate(services, slotId)) ?? fail(status, nothingToReviewMessage);
}

/** Newest first. Slots past their expiry are left out, although the sweep may not have reached them. */
export async function listCandidates(db: Reader, workspaceId: string, now: number, limit: number) {
  const waiting = db
    .selectFrom('candidates')
    .innerJoin('upload_slots', 'upload_slots.id', 'candidates.slot_id')
    .where('candidates.workspace_id', '=', workspaceId)
    .where((eb) => eb('expires_at', 'is', null).or('expires_at', '>', now));
  const rows = await waiting
    .innerJoin('blobs', 'blobs.id', 'upload_slots.blob_id')
    .selectAll('candidates')
    .select(['blobs.id as blob_id', 'blobs.size', 'blobs.sha256', 'upload_slots.expires_at', 'declared_type'])
    .orderBy('submitted_at', 'desc')
    .limit(limit)
    .execute();
  const { total } = await waiting.select(db.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
  return { rows, total };
}
