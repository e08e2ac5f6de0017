import { backupOperations as operations } from '../../../../contract/backups.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { queueBackups, runBackups, startBackup } from './schedule.js';
import { readBackupStatus } from './status.js';

export { backUp } from './back-up.js';
export { copyBlob, hasCompleteBlob } from './copy-blob.js';
export { type BlobReport, eachBlob, type OnProgress } from './each-blob.js';
export { type Backup, openBackup, readText, secretFile } from './open-backup.js';
export { type FileOutcome, restoreFiles } from './restore-files.js';
export type { RestoreScope } from './saved-files.js';
export { blobsIn, listSnapshots, type Manifest, openSnapshot, readPages, skippedNumbers } from './snapshots.js';
export { readBackupStatus };

export const backups = (services: Services): Feature => ({
  routes: [
    route(operations.adminGetBackups, () => readBackupStatus(services)),
    route(operations.adminStartBackup, () => startBackup(services).then(() => readBackupStatus(services))),
  ],
  jobs: [runBackups(services)],
  chores: [queueBackups(services)],
});
