import { type Command, Option } from 'commander';
import { clientCommand, connect, parseLifetime, positiveInteger, withReport } from './command.js';
import { CliError } from './exit-codes.js';
import { applyHideHistory, describeHistory, type HistoryOptions, withHistoryOptions } from './history.js';
import { type ImageFlags, imageOptionsOf, withImageFlags } from './image-flags.js';
import { formatTime, note } from './output.js';
import { resolveFile } from './remote.js';

interface Options extends HistoryOptions, ImageFlags {
  signed?: boolean;
  expires?: number;
  revision?: number;
  download?: boolean;
  stream?: 'hls' | 'mp4';
  json?: boolean;
}

/** Asks the server's own parser, so that a link that could never work is not printed. */
async function requireValidQuery(url: string): Promise<void> {
  const { search } = new URL(url);
  if (!search) return;
  const { parseDeliveryQuery } = await import('../../server/features/links/delivery/parse-query.js');
  try {
    parseDeliveryQuery(search);
  } catch (error) {
    throw new CliError('usage', `The link would be refused: ${(error as Error).message}`);
  }
}

async function run(
  file: string,
  { stream, signed, expires, revision, json, currentOnly, hideHistory, ...options }: Options,
) {
  const { client, links } = await connect();
  const { assetId, bucketId } = await resolveFile(client, file);
  const builder = await links();
  const image = imageOptionsOf(options, options.mark && (await resolveFile(client, options.mark)).assetId);
  const unsigned = builder.url(assetId, image);
  await requireValidQuery(unsigned);
  if (stream && unsigned.includes('?')) throw new CliError('usage', '--stream takes no image options, nor --download.');
  if (stream && (await client.videos.get(assetId, { v: revision })).status === 'off')
    throw new CliError('usage', "The file's bucket does not stream video. Turn on its setting video_streaming.");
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
  const access = { version: revision, token: grant?.token };
  const url = stream ? builder.video(assetId, access)[stream] : builder.url(assetId, { ...image, ...access });
  const expiresAt = grant?.expiresAt ?? null;
  return { json: { assetId, url, visibility: effectiveVisibility, expiresAt, historyVisible }, lines: [url] };
}

export function link(program: Command): void {
  const command = clientCommand(program, 'link <file>', "print a file's link", [
    'link Brand/logo.svg',
    'link Contracts/lease.pdf --expires 7d',
    'link Website/hero.jpg --width 800 --format webp',
    'link Shop/shoe.jpg --width 800 --height 800 --fit fill --background white --mark Brand/logo.png',
    'link Films/intro.mov --stream hls',
  ])
    .option('--signed', 'a link that opens a private file, for an hour unless --expires says otherwise')
    .option('--expires <time>', 'sign the link for this long (1m to 30d)', parseLifetime)
    .option('--revision <number>', 'pin the link to one revision', positiveInteger)
    .option('--download', 'make browsers save the file')
    .addOption(new Option('--stream <kind>', "a video's prepared stream").choices(['hls', 'mp4']));
  withImageFlags(withHistoryOptions(command)).action(withReport(run));
}
