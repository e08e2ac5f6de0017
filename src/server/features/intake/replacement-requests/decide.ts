import type { Timing } from '../../../../contract/schedules.js';
import { fail } from '../../../http/errors.js';
import type { Tx } from '../../../platform/db/index.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findFile } from '../../library/files/index.js';
import { readTimes, withdrawSchedule } from '../../library/schedules/index.js';
import { releaseSlot } from '../../library/uploads/index.js';
import { approveCandidate, type Candidate, getCandidate, nothingToReviewMessage } from '../candidates/index.js';
import { auditRequest } from './manage-requests.js';
import { getRequest, type RequestName, updateRequest } from './queries.js';

const verbs = { approved: 'approve', scheduled: 'approve', rejected: 'reject', revoked: 'revoke' };

/** Ends a request and lets go of any bytes that still wait, and of a publication that is still to come. */
export async function closeRequest(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  name: RequestName,
  status: keyof typeof verbs,
): Promise<void> {
  const { locked } = await lockWorkspace(tx, by.workspaceId);
  const request = await getRequest(tx, by.workspaceId, name);
  if (status === request.status) return;
  if (request.schedule_id) await withdrawSchedule(services, locked, by, request.file_id, request.schedule_id);
  await releaseSlot(tx, request.slot_id);
  await releaseSlot(tx, request.draft_slot_id);
  await updateRequest(tx, request.id, { status, slot_id: null, draft_slot_id: null, decided_at: services.clock.now() });
  await auditRequest(services, tx, by, request, verbs[status]);
}

const changed = () =>
  fail(409, { code: 'candidate_changed', message: 'The sender has uploaded another file since; review that one' });

function requireReviewed({ blob }: Candidate, hash: string | null | undefined): void {
  if (hash && hash.toLowerCase() !== blob.sha256) changed();
}

export async function rejectRequest(services: Services, by: WorkspaceActor, name: RequestName, hash?: string | null) {
  const { db } = services;
  const { slot_id } = await getRequest(db.read, by.workspaceId, name);
  requireReviewed(await getCandidate(services, slot_id, 409), hash);
  await writeLocked(db, by.workspaceId, async (tx) => {
    const request = await getRequest(tx, by.workspaceId, name);
    if (request.status !== 'submitted') fail(409, nothingToReviewMessage);
    if (request.slot_id !== slot_id) changed();
    await closeRequest(services, tx, by, name, 'rejected');
  });
}

export async function approveRequest(
  services: Services,
  by: WorkspaceActor,
  name: RequestName,
  { hash, ...timing }: Timing & { hash?: string | null | undefined },
) {
  const { db, clock } = services;
  const request = await getRequest(db.read, by.workspaceId, name);
  const candidate = await getCandidate(services, request.slot_id, 409);
  requireReviewed(candidate, hash);
  const times = readTimes(clock.now(), timing);
  const file = (await findFile(db.read, request.file_id)) ?? fail(409, 'The file is in the trash; restore it first');
  const { version, scheduledJobId } = await approveCandidate(
    services,
    by,
    { candidate, destination: { file }, times },
    async (tx, approved) => {
      const isForLater = times.publishAt !== null;
      await closeRequest(services, tx, by, name, isForLater ? 'scheduled' : 'approved');
      if (isForLater) await updateRequest(tx, request.id, { schedule_id: approved.scheduledJobId });
    },
  );
  return { approved: true, version, scheduledJobId };
}
