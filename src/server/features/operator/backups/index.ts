export { backUp } from './back-up.js';
export { copyBlob, hasCompleteBlob } from './copy-blob.js';
export { type BlobReport, eachBlob, type OnProgress } from './each-blob.js';
export { type Backup, openBackup, readText, secretFile } from './open-backup.js';
export { blobsIn, type Manifest, openSnapshot, readPages, skippedNumbers } from './snapshots.js';
export { readBackupStatus } from './status.js';
