import type { Tx } from '../platform/db/index.js';

declare const workspaceLock: unique symbol;

/**
 * Marks what `lockWorkspace` hands out. A function that is only correct under that lock asks for such a value, so the
 * compiler finds a missing lock. Tests on SQLite cannot, since it runs one writer at a time anyway.
 */
export type Locked<Value> = Value & { readonly [workspaceLock]: true };

/** A transaction that holds its workspace's lock. */
export type LockedTx = Locked<Tx>;
