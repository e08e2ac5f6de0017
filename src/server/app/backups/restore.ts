import { join } from 'node:path';
import { sql } from 'kysely';
import { DiskStore, dropPauses, KeyRing, openStore } from '../../platform/blobs/index.js';
import { second } from '../../platform/clock.js';
import { Secrets } from '../../platform/crypto/secrets.js';
import { loadDatabase } from '../../platform/db/dump.js';
import type { Tx } from '../../platform/db/index.js';
import { listApplied, migrate } from '../../platform/db/migrate.js';
import { openEngine, snapshotPath } from '../../platform/db/open.js';
import type { Engine } from '../../platform/db/types.js';
import { readTextIfPresent, replaceFile } from '../../platform/durable-files.js';
import { StartupError } from '../../platform/errors.js';
import { createLogger } from '../../platform/log.js';
import type { Settings } from '../../settings/index.js';
import { lockDataFolder, prepareDataFolder, secretPath } from '../data-folder.js';
import { secretProofOf } from '../install-identity.js';
import { knownMigrations } from '../open-install.js';
import { blobsOf, listSnapshots, type Manifest, readManifest, readPages, snapshotsIn } from './backup-folder.js';
import { copyBlob, hasCompleteBlob } from './copy-blob.js';
import { type BlobReport, eachBlob, type OnProgress } from './each-blob.js';

/** Tells rows that an unfinished restore loaded, which another may replace, from those of a working install. */
const loadedMark = 'restoring';

export interface RestoreOptions {
  /** The newest unless given. */
  snapshot?: string | undefined;
  /** Keeps revision numbers as they are. */
  nothingWrittenSince?: boolean | undefined;
}

/** Fills an empty install, on any database and store, from a backup. If it is interrupted, run it again. */
export async function restore(
  settings: Settings,
  folder: string,
  options: RestoreOptions,
  onProgress: OnProgress,
): Promise<BlobReport & { snapshot: string }> {
  const name = await chooseSnapshot(folder, options.snapshot);
  const snapshot = join(snapshotsIn(folder), name);
  const manifest = await readManifest(snapshot);
  const migrations = await knownMigrations();
  const unknown = manifest.migrations.find((applied) => !migrations.some((known) => known.name === applied));
  if (unknown)
    throw new StartupError(`The backup was made by a newer Holdfast (it has the migration ${unknown}). Upgrade first.`);
  const secret = await matchingSecret(settings, folder, manifest);

  await prepareDataFolder(settings.dataDir);
  const release = await lockDataFolder(settings);
  const engine = await openEngine(settings, createLogger(settings.logLevel));
  try {
    const store = await openStore(settings);
    // Until the last step this mark stands in for the owner, so no server starts on half a restore.
    const mark = `restoring ${manifest.installId}`;
    if ((await store.readOwner()) !== mark)
      for await (const _id of store.list()) throw refuse('this blob store holds files');
    await requireEmptyDatabase(engine, manifest);
    await store.writeOwner(mark);

    const source = await DiskStore.open(join(folder, 'blobs'));
    const keys = new KeyRing(settings.encryptionKey);
    const report = await eachBlob(
      () => blobsOf(snapshot),
      async (blob) => ((await hasCompleteBlob(store, blob)) ? undefined : copyBlob(source, store, keys, blob)),
      onProgress,
    );
    // The rows go into the schema that they came from; the next start migrates them like any older install.
    await migrate(
      engine,
      migrations.filter((known) => manifest.migrations.includes(known.name)),
      snapshotPath(settings.dataDir),
    );
    await loadDatabase(engine, readPages(snapshot), async (tx) => {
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
    return { ...report, snapshot: name };
  } finally {
    await engine.close();
    release();
  }
}

async function chooseSnapshot(folder: string, wanted: string | undefined): Promise<string> {
  const names = await listSnapshots(folder);
  if (names.length === 0) throw new StartupError(`${folder} holds no finished Holdfast backup.`);
  if (wanted && !names.includes(wanted))
    throw new StartupError(`There is no snapshot ${wanted}. The newest are: ${names.slice(-5).join(', ')}`);
  return wanted ?? (names.at(-1) as string);
}

async function matchingSecret({ secretKey }: Settings, folder: string, manifest: Manifest): Promise<string> {
  const kept = await readTextIfPresent(secretPath(folder));
  const secret = secretKey ?? kept;
  if (secret && secretProofOf(new Secrets(secret)) === manifest.secretProof) return secret;
  throw new StartupError(
    `Set HOLDFAST_SECRET_KEY to ${kept ? `the contents of ${secretPath(folder)}` : 'the key that the backed-up install had'}.`,
  );
}

const refuse = (found: string) => new StartupError(`A backup is restored into an empty install only, and ${found}.`);

/** Asked when a restore is repeated too, since the settings may by then name another database. */
async function requireEmptyDatabase(engine: Engine, manifest: Manifest): Promise<void> {
  if (engine.dialect === 'postgres') {
    const others = sql`select 1 from pg_stat_activity where datname = current_database()
      and application_name like 'holdfast %' and application_name != current_setting('application_name')`;
    if ((await others.execute(engine.kysely)).rows.length > 0) throw refuse('a server is running on this database');
  }
  const applied = await listApplied(engine);
  if (applied.length === 0) {
    const tables = await engine.kysely.introspection.getTables();
    const schema =
      engine.dialect === 'postgres'
        ? (await sql<{ name: string }>`select current_schema() as name`.execute(engine.kysely)).rows[0]?.name
        : undefined;
    if (tables.some((table) => table.schema === schema && table.name !== 'migrations'))
      throw refuse("this database holds another program's tables");
    return;
  }
  // The second migration makes the table of accounts.
  const account =
    applied.length > 1 && (await engine.kysely.selectFrom('users').select('id').limit(1).executeTakeFirst());
  const loaded = engine.kysely.selectFrom('install').select('name').where('name', '=', loadedMark);
  if (account && !(await loaded.executeTakeFirst())) throw refuse('this database has accounts');
  if (applied.some((name) => !manifest.migrations.includes(name)))
    throw refuse('a newer release has set this database up; use a new one');
}

/**
 * Revisions written after the backup are lost, but caches keep their pinned URLs for a year. Skipping a number for each
 * second since puts new ones beyond them, and beyond those given out after an earlier restore of the same backup.
 */
async function skipRevisionNumbers(tx: Tx, { takenAt }: Manifest): Promise<void> {
  const skip = 1000 + Math.max(0, Math.ceil((Date.now() - Date.parse(takenAt)) / second));
  await tx
    .updateTable('files')
    .set((eb) => ({ last_number: eb('last_number', '+', skip) }))
    .execute();
}
