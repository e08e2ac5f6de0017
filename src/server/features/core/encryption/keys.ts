import { type Reader, startsWith } from '../../../platform/db/index.js';
import { StartupError } from '../../../platform/errors.js';
import type { Services } from '../../feature.js';

const step = 500;

/** The fingerprints of the keys that stored files need, found by jumping through the index from one to the next. */
async function neededKeys(db: Reader): Promise<string[]> {
  const found: string[] = [];
  for (;;) {
    const next = await db
      .selectFrom('blobs')
      .select('wrapped_key')
      .where('wrapped_key', '>', found.length > 0 ? `${found.at(-1)}/` : '')
      .where('refs', '>', 0)
      .orderBy('wrapped_key')
      .limit(1)
      .executeTakeFirst();
    if (!next?.wrapped_key) return found;
    found.push(next.wrapped_key.replace(/\..*/, ''));
  }
}

export async function requireNeededKeys({ db, blobs }: Services): Promise<void> {
  const missing = (await neededKeys(db.read)).filter((fingerprint) => !blobs.keys.fingerprints.includes(fingerprint));
  if (missing.length === 0) return;
  throw new StartupError(
    `Stored files are encrypted with a key that HOLDFAST_ENCRYPTION_KEY lacks (fingerprint ${missing.join(', ')}). Add it to the list.`,
  );
}

/** Wraps every blob's key anew with the first of the operator's keys. No file is rewritten. Returns how many changed. */
export async function rotateKeys(services: Services): Promise<number> {
  const { db, blobs } = services;
  await requireNeededKeys(services);
  let rotated = 0;
  for (const older of blobs.keys.fingerprints.slice(1)) {
    await db.writeInSteps(async (tx) => {
      const rows = await tx
        .selectFrom('blobs')
        .select(['id', 'wrapped_key'])
        .where(startsWith('wrapped_key', `${older}.`))
        .limit(step)
        .execute();
      for (const { id, wrapped_key } of rows) {
        const rewrapped = blobs.keys.wrap(blobs.keys.unwrap(wrapped_key as string));
        await tx.updateTable('blobs').set({ wrapped_key: rewrapped }).where('id', '=', id).execute();
      }
      rotated += rows.length;
      return rows.length === step;
    });
  }
  return rotated;
}
