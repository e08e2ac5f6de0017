import { type Command, InvalidArgumentError, Option } from 'commander';
import type { BlobReport, OnProgress } from '../server/features/operator/backups/index.js';
import type { Settings } from '../server/settings/index.js';
import { formatSize } from './client/output.js';
import { withProgress } from './client/progress.js';
import { localSettings, withExistingInstall } from './local-install.js';
import { type PartOptions, restorePart, restoreScopeOf } from './restore-files.js';

/** A bar on a terminal; elsewhere, as under cron, a line every ten seconds. */
function showingProgress<Result>(work: (onProgress: OnProgress) => Promise<Result>): Promise<Result> {
  let shownAt = performance.now();
  return withProgress((bar) =>
    work(({ doneBytes, totalBytes }) => {
      if (bar) return bar({ sentBytes: doneBytes, totalBytes });
      if (performance.now() - shownAt < 10_000) return;
      shownAt = performance.now();
      console.error(`${formatSize(doneBytes)} of ${formatSize(totalBytes)}`);
    }),
  );
}

const amountOf = ({ blobs, bytes }: BlobReport): string => `${blobs} blobs, ${formatSize(bytes)}`;

async function failOnProblems(
  { problems }: BlobReport,
  advice: string,
  describe?: (id: string) => Promise<string>,
): Promise<void> {
  for (const { id, problem } of problems)
    console.log([`${problem}: ${id}`, await describe?.(id)].filter(Boolean).join(', '));
  if (problems.length > 0) throw new Error(`Missing or damaged: ${problems.length}. ${advice}`);
}

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1.');
  return Number(text);
}

export function backup(program: Command): void {
  program
    .command('backup <folder>')
    .description(
      'add a snapshot of this install to a folder or an s3:// URL, copying only new files; the server can keep running',
    )
    .option('--keep <count>', 'then drop all but this many snapshots, and the files that only they need', positive)
    .action((folder: string, { keep }: { keep?: number }) =>
      withExistingInstall(async (services) => {
        const { backUp } = await import('../server/features/operator/backups/index.js');
        const { describeBlob } = await import('../server/app/backups/verify.js');
        const result = await showingProgress((onProgress) => backUp(services, folder, { keep, onProgress }));
        const { secretKey, encryptionKey } = services.settings;
        console.log(`Snapshot ${result.snapshot}: ${amountOf(result)}, of which ${result.copied} were new.`);
        console.log(
          secretKey
            ? 'HOLDFAST_SECRET_KEY is not in the backup, and a restore needs it.'
            : `The backup holds the secret key${result.isEncrypted ? '.' : ': keep it private.'}`,
        );
        if (result.isEncrypted) console.log('The backup is encrypted, and is lost without HOLDFAST_BACKUP_KEY.');
        console.log(
          `The encryption key is not in the backup${encryptionKey.length > 0 ? ': without it, encrypted files are lost.' : ' (none is set).'}`,
        );
        await failOnProblems(result, 'The snapshot holds everything else.', (id) => describeBlob(services, id));
      }),
    );
}

export function restore(program: Command): void {
  program
    .command('restore <folder>')
    .description(
      'fill an empty install from a backup in a folder or at an s3:// URL, or bring a file or bucket back into a running one',
    )
    .option('--snapshot <name>', 'which one; unless given, the newest that holds what is asked for')
    .addOption(new Option('--file <file>', 'only this file, as BUCKET/key, its id or its link').conflicts('bucket'))
    .option('--bucket <bucket[/folder]>', 'only this bucket, or a folder of it')
    .option('--reopen', 'with --file or --bucket: what comes back is as public as it was, and has its signed links')
    .addOption(
      new Option('--nothing-written-since', 'do not skip revision numbers ahead; for a planned move').conflicts([
        'file',
        'bucket',
      ]),
    )
    .action(async (folder: string, options: PartOptions & { nothingWrittenSince?: boolean }) => {
      const scope = restoreScopeOf(options);
      if (scope) return restorePart(folder, scope, options);
      const settings = await localSettings();
      const backups = await import('../server/app/backups/restore.js');
      const result = await showingProgress((onProgress) => backups.restore(settings, folder, options, onProgress));
      for (const table of result.skippedTables)
        console.log(`warning: the table ${table} is not Holdfast's; it is left out`);
      console.log(`Restored snapshot ${result.snapshot}: ${amountOf(result)}.`);
      await failOnProblems(result, 'Everything else is restored; `holdfast verify` names the files.');
    });
}

export function snapshots(program: Command): void {
  program
    .command('snapshots <folder>')
    .description('list the snapshots of a backup in a folder or at an s3:// URL, oldest first')
    .action(async (folder: string) => {
      const { listSnapshots, openBackup } = await import('../server/features/operator/backups/index.js');
      const backup = await openBackup(await localSettings(), folder);
      const names = await listSnapshots(backup);
      if (names.length === 0) throw new Error(`${backup.name} holds no finished Holdfast backup.`);
      console.log(names.join('\n'));
    });
}

/** Asked before the install is opened, which a damaged database may not survive. */
async function requireSoundDatabase(settings: Settings): Promise<void> {
  const { findDatabaseDamage } = await import('../server/platform/db/integrity.js');
  const { createLogger } = await import('../server/platform/log.js');
  const damage = await findDatabaseDamage(settings, createLogger(settings.logLevel));
  if (damage) throw new Error(damage);
}

export function verify(program: Command): void {
  program
    .command('verify')
    .description('check the database, and compare every stored file with its hash')
    .option(
      '--repair <backup>',
      'put back good copies of missing and damaged files from this backup folder or s3:// URL',
    )
    .action(async ({ repair }: { repair?: string }) => {
      const settings = await localSettings();
      await requireSoundDatabase(settings);
      await withExistingInstall(async (services) => {
        const checks = await import('../server/app/backups/verify.js');
        const result = await showingProgress((onProgress) => checks.verify(services, repair, onProgress));
        for (const id of result.repaired) console.log(`repaired: ${id}, ${await checks.describeBlob(services, id)}`);
        for (const id of result.strays)
          console.log(`warning: ${id} is in the store but unknown to the database; it is left alone`);
        console.log(`Checked ${amountOf(result)}.`);
        if (result.repaired.length > 0 && services.settings.storageUrl)
          console.log('Restart the servers, whose caches of the S3 store may still hold the damaged bytes.');
        const advice = repair
          ? 'This backup has no good copy of them. Try another, or upload them again and delete the damaged revisions.'
          : '`holdfast verify --repair BACKUP` puts good copies back.';
        await failOnProblems(result, advice, (id) => checks.describeBlob(services, id));
      }, settings);
    });
}
