export { afterCommit, Database } from './database.js';
export { isSqlite, isUniqueViolation, lockRows, prefixEnd, startsWith, total } from './expressions.js';
export { deleteInstallValue, findInstallValue, lockInstall, setInstallValue } from './install-values.js';
export { insertRow, prepared } from './prepared.js';
export { deleteBatch, prune } from './prune.js';
export { QueryCache } from './query-cache.js';
export type { Schema } from './schema.js';
export { type Dialect, type Flag, type Reader, type Tables, type Tx, toFlag } from './types.js';
export { queueFor } from './writer-queue.js';
