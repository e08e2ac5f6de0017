import { type Command, Option } from 'commander';
import type { ImageOptions } from '../../sdk/index.js';
import { clientCommand, connect, parseLifetime, positiveInteger, withReport } from './command.js';
import { CliError } from './exit-codes.js';
import { applyHideHistory, describeHistory, type HistoryOptions, withHistoryOptions } from './history.js';
import { formatTime, note } from './output.js';
import { resolveFile } from './remote.js';

interface Options extends HistoryOptions, Pick<ImageOptions, 'width' | 'height' | 'fit' | 'format' | 'preset'> {
  signed?: boolean;
  expires?: number;
  revision?: number;
  download?: boolean;
  json?: boolean;
}

async function run(file: string, { signed, expires, revision, json, currentOnly, hideHistory, ...options }: Options) {
  const { client, links } = await connect();
  const { assetId, bucketId } = await resolveFile(client, file);
  const { effectiveVisibility, assetVersionId } = await client.files.stat(assetId, { v: revision });
  const isPrivate = effectiveVisibility === 'private';
  const bucketHides = await applyHideHistory(client, bucketId, { hideHistory });
  if (currentOnly && !isPrivate && !bucketHides)
    throw new CliError('usage', 'The file is public, so a signature cannot hide its history. Use --hide-history.');
  const grant =
    signed || expires || currentOnly
      ? await client.signedLinks.create(assetId, { ttl: expires ?? 3600, revision, current_only: currentOnly })
      : undefined;
  const asksForHidden =
    bucketHides && revision !== undefined && assetVersionId !== (await client.files.stat(assetId)).assetVersionId;
  const historyVisible = !bucketHides && !(isPrivate && (currentOnly || (grant && revision !== undefined)));
  if (!json) {
    const isGuarded = isPrivate || asksForHidden;
    const obstacle = isPrivate ? 'The file is private' : 'The bucket hides this revision';
    if (grant && isGuarded) note(`The link works until ${formatTime(grant.expiresAt)}.`);
    else if (grant) note('The file is public, so this link will go on working after it expires.');
    else if (isGuarded) note(`${obstacle}: add --signed for a link that opens it.`);
    if (grant || !isGuarded) note(describeHistory(historyVisible, isPrivate));
  }
  const url = (await links()).url(assetId, { ...options, version: revision, token: grant?.token });
  const expiresAt = grant?.expiresAt ?? null;
  return { json: { assetId, url, visibility: effectiveVisibility, expiresAt, historyVisible }, lines: [url] };
}

export function link(program: Command): void {
  const command = clientCommand(program, 'link <file>', "print a file's link", [
    'link Brand/logo.svg',
    'link Contracts/lease.pdf --expires 7d',
    'link Website/hero.jpg --width 800 --format webp',
  ])
    .option('--signed', 'a link that opens a private file, for an hour unless --expires says otherwise')
    .option('--expires <time>', 'sign the link for this long (1m to 30d)', parseLifetime)
    .option('--revision <number>', 'pin the link to one revision', positiveInteger)
    .option('--download', 'make browsers save the file')
    .option('--width <pixels>', 'resize an image', positiveInteger)
    .option('--height <pixels>', 'resize an image', positiveInteger)
    .addOption(new Option('--fit <mode>', '`cover` crops to the exact size').choices(['contain', 'cover']))
    .addOption(new Option('--format <format>', 'convert an image').choices(['auto', 'avif', 'webp', 'jpg', 'png']))
    .addOption(
      new Option('--preset <name>', 'apply a transform preset').conflicts(['width', 'height', 'fit', 'format']),
    );
  withHistoryOptions(command).action(withReport(run));
}
