export { afterCommit, Database } from './database.js';
export { isSqlite, isUniqueViolation, lockRows, prefixEnd, startsWith, total } from './expressions.js';
export { FreshCache } from './fresh-cache.js';
export { insertRow, prepared } from './prepared.js';
export { deleteSome, prune } from './prune.js';
export type { Schema } from './schema.js';
export { type Dialect, type Flag, type Reader, type Tables, type Tx, toFlag } from './types.js';
