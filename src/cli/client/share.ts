import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { createLinks } from '../../sdk/index.js';
import {
  abortOnInterrupt,
  clientCommand,
  connect,
  longestSignedDays,
  parseDuration,
  positiveInteger,
  withReport,
} from './command.js';
import { CliError } from './exit-codes.js';
import { applyHideHistory, describeHistory, type HistoryOptions, withHistoryOptions } from './history.js';
import { formatTime, note } from './output.js';
import { withProgress } from './progress.js';
import { findBucket } from './remote.js';
import { createPage, type PageOptions, parsePassword, uploadFolder } from './share-page.js';

interface Options extends HistoryOptions, PageOptions {
  bucket: string;
}

async function run(file: string, given: Options) {
  const { bucket, name, expires, json, ...history } = given;
  const isFolder = file !== '-' && statSync(file, { throwIfNoEntry: false })?.isDirectory();
  const needsPage = isFolder || given.password !== undefined || given.maxDownloads !== undefined;
  if (file === '-' && !name) throw new CliError('usage', 'Standard input needs a --name.');
  if (!needsPage && expires && expires > longestSignedDays * 86_400)
    throw new CliError(
      'usage',
      'A signed link lasts 1m to 30d. With --password or --max-downloads it can last longer.',
    );
  if (history.currentOnly && !expires && !needsPage)
    throw new CliError('usage', '--current-only needs --expires. For a public link, use --hide-history.');
  const { client } = await connect();
  const bucketId = (await findBucket(client, bucket)) ?? (await client.buckets.create({ name: bucket })).id;
  const historyVisible = !(await applyHideHistory(client, bucketId, history)) && !history.currentOnly;
  // A folder of its own: a later file of the same name must not appear behind a link that was given to someone else.
  const path = `${new Date().toISOString().slice(0, 10)}-${randomBytes(4).toString('hex')}`;
  if (isFolder)
    return createPage(client, { bucketId, path: await uploadFolder(client, file, bucketId, path, given) }, given);
  const options = {
    name,
    path,
    visibility: expires || needsPage ? 'private' : 'public',
    signal: abortOnInterrupt(),
  } as const;
  const uploaded = await withProgress((onProgress) =>
    client.upload(bucketId, file === '-' ? process.stdin : file, { ...options, onProgress }),
  );
  if (needsPage) {
    const page = await createPage(client, { assetId: uploaded.assetId }, given);
    return { ...page, json: { ...uploaded, ...page.json } };
  }
  const grant = expires
    ? await client.signedLinks.create(uploaded.assetId, { ttl: expires, current_only: history.currentOnly })
    : undefined;
  const url = createLinks(uploaded.url).url(uploaded.url, { token: grant?.token });
  if (grant && !json) note(`The link works until ${formatTime(grant.expiresAt)}.`);
  if (!json) note(describeHistory(historyVisible, grant !== undefined));
  return { json: { ...uploaded, bucketId, url, expiresAt: grant?.expiresAt ?? null, historyVisible }, lines: [url] };
}

export function share(program: Command): void {
  const command = clientCommand(
    program,
    'share <file>',
    'upload a file or a folder, and print a link that anyone can open',
    [
      'share report.pdf',
      'share contract.pdf --expires 7d',
      'share ./wedding --password "blue heron lake" --max-downloads 3',
      'share - --name build.log < build.log',
    ],
  )
    .option('--bucket <bucket>', 'where to keep it; created if there is none', 'Shared')
    .option('--name <name>', 'the name to store it under')
    .option('--password <password>', 'keep it private, and print a page that asks for this', parsePassword)
    .option('--max-downloads <number>', 'keep it private, and print a page that allows this many', positiveInteger)
    .option('--hidden', 'in a folder, include what has a name that begins with a dot')
    .option(
      '--expires <time>',
      'keep the file private, and print a link that lasts this long (1m to 30d; a page, to 3650d)',
      (text) => parseDuration(text, 3650),
    );
  withHistoryOptions(command).action(withReport(run));
}
