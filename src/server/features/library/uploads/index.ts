import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { endOrphanedSessions, expireSessions } from './advance-session.js';
import { endEventStreams } from './event-stream.js';
import { finalizeUpload, finalizeUploadJob, followScan } from './finalize-upload.js';
import { pruneBatches } from './finish-batches.js';
import { presignedPut } from './presigned-put.js';
import { uploadRoutes } from './routes.js';
import { expireSlots } from './slots.js';

export { beginCommit, receiveContent } from './advance-session.js';
export { createBatch, readBatch } from './batches.js';
export { uploadUrlFor } from './presigned-put.js';
export {
  acceptsContent,
  findSession,
  getSession,
  isFinal,
  sessionEnded,
  toUploadSession,
  updateSession,
} from './sessions.js';
export {
  fillSlot,
  fillSlotWithBlob,
  findSlot,
  openSlot,
  releaseSlot,
  reserveSlotSize,
  sealSlot,
  setSlotType,
  slotFilling,
} from './slots.js';
export type { SlotRow, UploadSessionRow } from './tables.js';
export { readTusToken, tusPrefix } from './tus-url.js';

export const uploads = (services: Services): Feature => ({
  routes: uploadRoutes(services),
  mounts: [presignedPut(services)],
  jobs: [handle(finalizeUploadJob, ({ sessionId }, run) => finalizeUpload(services, sessionId, run))],
  chores: [expireSessions(services), endOrphanedSessions(services), expireSlots(services), pruneBatches(services)],
  listeners: [followScan(services)],
  interrupt: () => endEventStreams(services),
});
