import { randomUUID } from 'node:crypto';
import type { BlobStore } from '../platform/blobs/index.js';
import type { Secrets } from '../platform/crypto/secrets.js';
import type { Database, Reader } from '../platform/db/index.js';
import { errorMessage, StartupError, UnavailableError } from '../platform/errors.js';

export async function readInstallValue(db: Database, name: string): Promise<string | undefined> {
  return (await db.read.selectFrom('install').select('value').where('name', '=', name).executeTakeFirst())?.value;
}

/** An install that only serves S3, with the key from its settings, has a workspace and no account. */
export async function isInUse(db: Reader): Promise<boolean> {
  const account = await db.selectFrom('users').select('id').limit(1).executeTakeFirst();
  return (account ?? (await db.selectFrom('workspaces').select('id').limit(1).executeTakeFirst())) !== undefined;
}

/** The stored value, which is `value` if there was none. */
async function remember(db: Database, name: string, value: string): Promise<string> {
  await db.write((tx) =>
    tx
      .insertInto('install')
      .values({ name, value })
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
  return (await readInstallValue(db, name)) as string;
}

export const secretProofOf = (secrets: Secrets): string => secrets.sign('install', 'proof');

/** With another secret, every signed link and stored secret would silently stop working. */
export async function checkSecret(db: Database, secrets: Secrets): Promise<void> {
  const proof = secretProofOf(secrets);
  if ((await remember(db, 'secret_proof', proof)) !== proof) {
    throw new StartupError(
      'HOLDFAST_SECRET_KEY (or secret.key in the data folder) is not the key that this database was made with.',
    );
  }
}

/** Catches an unmounted volume, a node with a folder of its own, and a database pointed at another install's files. */
export async function checkStore(db: Database, store: BlobStore): Promise<void> {
  const installId = await remember(db, 'id', randomUUID());
  const hasStore = (await readInstallValue(db, 'has_store')) !== undefined;
  const owner = await store.readOwner().catch(unreachable);
  if (owner === null && hasStore) {
    throw new StartupError(
      'The blob store is empty, but the database has one. Is its volume mounted, and do all nodes share it?',
    );
  }
  if (owner === null) await store.writeOwner(installId).catch(unreachable);
  else if (owner !== installId) {
    throw new StartupError(
      'The blob store belongs to another database. Check HOLDFAST_DATA_DIR, HOLDFAST_DATABASE_URL and HOLDFAST_STORAGE_URL.',
    );
  }
  if (!hasStore) await remember(db, 'has_store', 'yes');
}

/** Asked before the database is touched, which a restore that is to go on must find as it left it. */
export async function refuseUnfinishedRestore(store: BlobStore): Promise<void> {
  if ((await store.readOwner().catch(unreachable))?.startsWith('restoring ')) {
    throw new StartupError('A restore into this install has not finished. Run `holdfast restore` again.');
  }
}

function unreachable(error: unknown): never {
  throw new StartupError(
    `Cannot use the blob store: ${errorMessage(error instanceof UnavailableError ? error.cause : error)}`,
  );
}
