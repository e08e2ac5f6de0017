import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { workspaceListeners } from './clear-workspace.js';
import { emptyBucket, emptyBucketJob } from './delete-bucket.js';
import { folderRoutes } from './folder-routes.js';
import { finishFolderTask, folderTaskJob } from './folder-tasks.js';
import { expirePendingWrites } from './pending-writes.js';
import { revisionRoutes } from './revision-routes.js';
import { fileRoutes } from './routes.js';
import { expireTrash } from './trash.js';
import { trashRoutes } from './trash-routes.js';

export { bucketRulesOf, requireAllowedName, requireAllowedSize, requireAllowedType } from './bucket-policy.js';
export { promoteRevision, withdrawRevision } from './change-revision.js';
export { type CommitOptions, type CommitTarget, type Committed, commitRevision } from './commit-revision.js';
export { emptyBucket, markBucketDeleted } from './delete-bucket.js';
export { setCurrentAttributes, setFocalPoint, setRevisionAttributes } from './file-details.js';
export { ensureFolder, folderExists, markFolder, pruneFolder, unmarkFolder } from './folder-rows.js';
export { folderTaskBegun, revisionCommitted, revisionScanned, revisionsNeeded } from './hooks.js';
export { asFolder, baseName, keyProblem, normalizeFolder, parentOf, parseKey, splitKey } from './keys.js';
export {
  addPendingWrite,
  cancelWritesAt,
  dropOtherAttempts,
  dropPendingWrite,
  findPendingWrite,
  isKeyAwaited,
  pendingWritesAt,
  withPendingWrite,
} from './pending-writes.js';
export { isKeyTaken, placeFile } from './place-file.js';
export { type PreparedRevision, prepareRevision, type RevisionInput } from './prepare-revision.js';
export { type BackedUpFile, findMissing, putFileBack } from './put-back.js';
export {
  effectiveVisibility,
  findFile,
  findFileByKey,
  findRevision,
  getFile,
  getRevision,
  isClean,
  isPublic,
} from './queries.js';
export { discardFile, removeFile } from './remove-file.js';
export { removeVersion, whyVersionIsNeeded } from './remove-version.js';
export { renameOverFile } from './rename-over-file.js';
export { scanColumnsOf } from './scan-before-commit.js';
export { setVersioning } from './set-versioning.js';
export { applyVisibility } from './set-visibility.js';
export { stageUpload } from './stage-upload.js';
export { storeScanResult } from './store-scan-result.js';
export type { FileRow, FolderRow, FolderTaskRow, RevisionRow, VersionRow } from './tables.js';
export { transferOf } from './transfer-steps.js';
export { isHeldByVersions, latestVersion, logVersions, rankOfVersion } from './version-log.js';

export const files = (services: Services): Feature => ({
  routes: [...fileRoutes(services), ...folderRoutes(services), ...revisionRoutes(services), ...trashRoutes(services)],
  jobs: [
    handle(emptyBucketJob, ({ bucketId }, { signal }) => emptyBucket(services, bucketId, signal)),
    handle(folderTaskJob, async ({ taskId }, { signal }) => void (await finishFolderTask(services, taskId, signal))),
  ],
  listeners: workspaceListeners(services),
  chores: [expireTrash(services), expirePendingWrites(services)],
});
