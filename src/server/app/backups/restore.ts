import { sql } from 'kysely';
import {
  type Backup,
  type BlobReport,
  blobsIn,
  copyBlob,
  eachBlob,
  hasCompleteBlob,
  type Manifest,
  type OnProgress,
  openBackup,
  openSnapshot,
  readPages,
  readText,
  secretFile,
  skippedNumbers,
} from '../../features/operator/backups/index.js';
import { dropPauses, KeyRing, openStore } from '../../platform/blobs/index.js';
import { Secrets } from '../../platform/crypto/secrets.js';
import { listOtherTables, loadDatabase } from '../../platform/db/dump.js';
import type { Tx } from '../../platform/db/index.js';
import { listApplied, migrate } from '../../platform/db/migrate.js';
import { openEngine, snapshotPath } from '../../platform/db/open.js';
import type { Engine } from '../../platform/db/types.js';
import { replaceFile } from '../../platform/durable-files.js';
import { StartupError } from '../../platform/errors.js';
import { createLogger } from '../../platform/log.js';
import type { Settings } from '../../settings/index.js';
import { lockDataFolder, prepareDataFolder, secretPath } from '../data-folder.js';
import { isInUse, secretProofOf } from '../install-identity.js';
import { knownMigrations } from '../open-install.js';

/** Tells rows that an unfinished restore loaded, which another may replace, from those of a working install. */
const loadedMark = 'restoring';
const partAdvice = 'To bring something back into a working one, give --file or --bucket.';

export interface RestoreOptions {
  /** The newest unless given. */
  snapshot?: string | undefined;
  /** Keeps revision numbers as they are. */
  nothingWrittenSince?: boolean | undefined;
}

/** Fills an empty install, on any database and store, from a backup. If it is interrupted, run it again. */
export async function restore(
  settings: Settings,
  place: string,
  options: RestoreOptions,
  onProgress: OnProgress,
): Promise<BlobReport & { snapshot: string; skippedTables: string[] }> {
  const backup = await openBackup(settings, place);
  const snapshot = await openSnapshot(backup, options.snapshot);
  const { name, manifest } = snapshot;
  const migrations = await knownMigrations();
  const unknown = manifest.migrations.find((applied) => !migrations.some((known) => known.name === applied));
  if (unknown)
    throw new StartupError(`The backup was made by a newer Holdfast (it has the migration ${unknown}). Upgrade first.`);
  const secret = await matchingSecret(settings, backup, manifest);

  await prepareDataFolder(settings.dataDir);
  const release = await lockDataFolder(settings, `A whole backup needs an empty install. ${partAdvice}`);
  const engine = await openEngine(settings, createLogger(settings.logLevel));
  try {
    const store = await openStore(settings);
    // Until the last step this mark stands in for the owner, so no server starts on half a restore.
    const mark = `restoring ${manifest.installId}`;
    if ((await store.readOwner()) !== mark)
      for await (const _id of store.list()) throw refuse('this blob store holds files');
    await requireEmptyDatabase(engine, manifest);
    await store.writeOwner(mark);

    const keys = new KeyRing(settings.encryptionKey);
    const report = await eachBlob(
      () => blobsIn(readPages(snapshot)),
      async (blob) => ((await hasCompleteBlob(store, blob)) ? undefined : copyBlob(backup.blobs, store, keys, blob)),
      onProgress,
    );
    // The rows go into the schema that they came from; the next start migrates them like any older install.
    await migrate(
      engine,
      migrations.filter((known) => manifest.migrations.includes(known.name)),
      snapshotPath(settings.dataDir),
    );
    const skippedTables = await loadDatabase(engine, readPages(snapshot), async (tx) => {
      await dropPauses(tx);
      await tx
        .insertInto('install')
        .values({ name: loadedMark, value: name })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      if (!options.nothingWrittenSince) await skipRevisionNumbers(tx, manifest);
    });
    if (!settings.secretKey) await replaceFile(secretPath(settings.dataDir), secret);
    await store.writeOwner(manifest.installId);
    await engine.kysely.deleteFrom('install').where('name', '=', loadedMark).execute();
    return { ...report, snapshot: name, skippedTables };
  } finally {
    await engine.close();
    release();
  }
}

async function matchingSecret({ secretKey }: Settings, backup: Backup, manifest: Manifest): Promise<string> {
  const kept = await readText(backup.files, secretFile);
  const secret = secretKey ?? kept;
  if (secret && secretProofOf(new Secrets(secret)) === manifest.secretProof) return secret;
  const original = backup.isEncrypted ? `the backed-up install's ${secretFile}` : `${backup.name}/${secretFile}`;
  throw new StartupError(
    `Set HOLDFAST_SECRET_KEY to ${kept ? `the contents of ${original}` : 'the key that the backed-up install had'}.`,
  );
}

const refuse = (found: string) =>
  new StartupError(`A whole backup is restored into an empty install only, and ${found}. ${partAdvice}`);

/** Asked when a restore is repeated too, since the settings may by then name another database. */
async function requireEmptyDatabase(engine: Engine, manifest: Manifest): Promise<void> {
  if (engine.dialect === 'postgres') {
    const others = sql`select 1 from pg_stat_activity where datname = current_database()
      and application_name like 'holdfast %' and application_name != current_setting('application_name')`;
    if ((await others.execute(engine.kysely)).rows.length > 0) throw refuse('a server is running on this database');
  }
  const [other] = await listOtherTables(engine);
  if (other) throw refuse(`this database holds another program's tables, such as ${other}`);
  const applied = await listApplied(engine);
  if (applied.length === 0) return;
  // The second migration makes the tables of accounts and workspaces.
  const isUsed = applied.length > 1 && (await isInUse(engine.kysely));
  const loaded = engine.kysely.selectFrom('install').select('name').where('name', '=', loadedMark);
  if (isUsed && !(await loaded.executeTakeFirst())) throw refuse('this database has accounts or workspaces');
  if (applied.some((name) => !manifest.migrations.includes(name)))
    throw refuse('a newer release has set this database up; use a new one');
}

async function skipRevisionNumbers(tx: Tx, manifest: Manifest): Promise<void> {
  const skip = skippedNumbers(manifest, Date.now());
  await tx
    .updateTable('files')
    .set((eb) => ({ last_number: eb('last_number', '+', skip) }))
    .execute();
}
