import { randomBytes, randomUUID } from 'node:crypto';
import { chmod, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createOnce, makeFolder, readTextIfPresent } from '../platform/durable-files.js';
import { errorMessage, StartupError } from '../platform/errors.js';
import { lockFile } from '../platform/file-lock.js';
import type { Settings } from '../settings/index.js';

export const secretPath = (dataDir: string): string => join(dataDir, 'secret.key');

/** Makes the folder, for its owner's eyes only, and proves that it can be written. */
export async function prepareDataFolder(dataDir: string): Promise<void> {
  try {
    await makeFolder(dataDir);
    const probe = join(dataDir, `.write-test-${randomUUID()}`);
    await writeFile(probe, '');
    await rm(probe);
  } catch (error) {
    throw new StartupError(`Cannot write to the data folder ${dataDir} (HOLDFAST_DATA_DIR): ${errorMessage(error)}`);
  }
  // A mounted volume may belong to someone else, which is the operator's choice.
  await chmod(dataDir, 0o700).catch(() => {});
}

/** SQLite serves one process, and an S3 store's cache one node. Nodes on PostgreSQL may share a folder of blobs. */
export async function lockDataFolder(
  { dataDir, databaseUrl, storageUrl }: Settings,
  advice = databaseUrl ? 'Give each node its own.' : 'Several nodes need PostgreSQL.',
): Promise<() => void> {
  if (databaseUrl && !storageUrl) return () => {};
  return lockFile(
    join(dataDir, 'server.lock'),
    `Another Holdfast server is using the data folder ${dataDir}. ${advice}`,
  );
}

/** The operator's secret, or the one in the data folder. One is generated only for a new install. */
export async function loadSecret({ secretKey, dataDir }: Settings, isNewInstall: boolean): Promise<string> {
  if (secretKey) return secretKey;
  const path = secretPath(dataDir);
  if (isNewInstall) await createOnce(path, randomBytes(32).toString('hex'));
  const secret = await readTextIfPresent(path);
  if (!secret) throw new StartupError(`The secret key is missing. Restore ${path}, or set HOLDFAST_SECRET_KEY.`);
  return secret;
}
