import { randomUUID } from 'node:crypto';
import type { BlobStore } from '../platform/blobs/index.js';
import type { Secrets } from '../platform/crypto/secrets.js';
import type { Database } from '../platform/db/index.js';
import { StartupError } from '../platform/errors.js';

export async function recall(db: Database, name: string): Promise<string | undefined> {
  return (await db.read.selectFrom('install').select('value').where('name', '=', name).executeTakeFirst())?.value;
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
  return (await recall(db, name)) as string;
}

/** With another secret, every signed link and stored secret would silently stop working. */
export async function checkSecret(db: Database, secrets: Secrets): Promise<void> {
  const proof = secrets.sign('install', 'proof');
  if ((await remember(db, 'secret_proof', proof)) !== proof) {
    throw new StartupError(
      'HOLDFAST_SECRET_KEY (or secret.key in the data folder) is not the key that this database was made with.',
    );
  }
}

/** Catches an unmounted volume, and a database pointed at another install's files. */
export async function checkStore(db: Database, store: BlobStore): Promise<void> {
  const installId = await remember(db, 'id', randomUUID());
  if ((await store.readOwner()) === null) {
    if (await db.read.selectFrom('blobs').select('id').limit(1).executeTakeFirst()) {
      throw new StartupError('The database has files, but the blob store is empty. Is its volume mounted?');
    }
    await store.writeOwner(installId);
  }
  if ((await store.readOwner()) !== installId) {
    throw new StartupError(
      'The blob store belongs to another database. Check HOLDFAST_DATA_DIR and HOLDFAST_DATABASE_URL.',
    );
  }
}
