export { Blobs, headLength, SizeMismatchError, type StagedBlob, type StageOptions } from './blobs.js';
export { checkBlob, diagnoseBlob, storedSizeOf } from './check.js';
export { collectBlobs } from './collect.js';
export { DiskStore } from './disk-store.js';
export { KeyRing } from './key-ring.js';
export { openStore } from './open-store.js';
export { dropPauses, withCollectionPaused } from './pause.js';
export { streamOf } from './read.js';
export { readChecked } from './read-checked.js';
export {
  BlobDamagedError,
  BlobMissingError,
  type BlobSource,
  type BlobStore,
  type ByteRange,
  type ByteSource,
  type Sink,
} from './store.js';
export type { BlobProblem, BlobRef, StoredBlob } from './tables.js';
