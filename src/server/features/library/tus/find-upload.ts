import { fail } from '../../../http/errors.js';
import type { Services } from '../../feature.js';
import {
  acceptsContent,
  findSession,
  findSlot,
  readTusToken,
  type SlotRow,
  type UploadSessionRow,
} from '../uploads/index.js';

export interface ResumableUpload {
  size: number;
  /** Absent once the session has been completed. */
  slot?: SlotRow;
  /** Absent for a temporary upload. */
  session?: UploadSessionRow;
}

const unknown = () => fail(404, 'There is no such upload');
const gone = () => fail(410, 'This upload has expired or was cancelled');

export async function findUpload(services: Services, token: string): Promise<ResumableUpload> {
  const { db, clock } = services;
  const { kind, id } = readTusToken(services, token) ?? unknown();
  const session = kind === 'session' ? ((await findSession(db.read, id)) ?? unknown()) : undefined;
  if (session && !acceptsContent(session.status)) {
    return session.status === 'cancelled' || session.status === 'failed'
      ? gone()
      : { size: session.expected_size, session };
  }
  const slot = (await findSlot(db.read, session ? session.slot_id : id)) ?? gone();
  if (((session ?? slot).expires_at ?? 0) <= clock.now()) gone();
  return { size: slot.expected_size, slot, session };
}
