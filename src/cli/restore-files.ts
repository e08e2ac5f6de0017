import type { FileOutcome, RestoreScope } from '../server/features/operator/backups/index.js';
import { asPrefix, assetIdIn, splitRemotePath } from './client/remote.js';
import { withExistingInstall } from './local-install.js';

export interface PartOptions {
  file?: string;
  bucket?: string;
  snapshot?: string;
  reopen?: boolean;
}

/** What the options of `restore` narrow it to; undefined for a whole install. */
export function restoreScopeOf({ file, bucket, reopen }: PartOptions): RestoreScope | undefined {
  if (bucket !== undefined) {
    const place = splitRemotePath(bucket);
    return { bucket: place.bucket, folder: asPrefix(place.path) };
  }
  if (file === undefined && reopen) throw new Error('--reopen needs --file or --bucket.');
  if (file === undefined) return undefined;
  const fileId = assetIdIn(file);
  if (fileId) return { fileId };
  const place = splitRemotePath(file);
  if (place.path === '') throw new Error('Name a file as BUCKET/key, by its id or by its link.');
  return { bucket: place.bucket, key: place.path };
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function restorePart(
  place: string,
  scope: RestoreScope,
  { snapshot, reopen = false }: PartOptions,
): Promise<void> {
  return withExistingInstall(async (services) => {
    const { restoreFiles } = await import('../server/features/operator/backups/index.js');
    const totals = { restored: 0, completed: 0, whole: 0, failed: 0 };
    function onFile({ assetId, key, wasGone, added, problem }: FileOutcome): void {
      const name = `${key} (${assetId})`;
      if (added > 0) console.log(`${wasGone ? 'restored' : 'added to'}: ${name}, ${counted(added, 'revision')}`);
      if (problem) console.log(`not restored: ${name}: ${problem}`);
      if (added > 0) totals[wasGone ? 'restored' : 'completed']++;
      if (problem) totals.failed++;
      else if (added === 0) totals.whole++;
    }
    const { remade, ...result } = await restoreFiles(services, place, scope, { snapshot, reopen, onFile });
    if (remade) console.log(`The bucket ${remade.name} was made again${reopen ? '' : ', private'}.`);
    if (remade?.lostSlug) console.log(`warning: it has no slug, since another bucket has taken ${remade.lostSlug}`);
    console.log(
      `From snapshot ${result.snapshot}: ${counted(totals.restored, 'file')} restored, ` +
        `${totals.completed} given lost revisions, ${totals.whole} lacked nothing.`,
    );
    if (!reopen && totals.restored > 0) console.log('Restored files are private until you make them public.');
    if (!reopen && totals.completed > 0) console.log('Added revisions are not served until you make one current.');
    if (totals.failed > 0) throw new Error(`Not restored, or not in full: ${counted(totals.failed, 'file')}.`);
  });
}
