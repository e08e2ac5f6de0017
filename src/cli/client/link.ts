import { type Command, Option } from 'commander';
import type { ImageOptions } from '../../sdk/index.js';
import { clientCommand, connect, parseLifetime, positiveInteger, withReport } from './command.js';
import { formatTime, note } from './output.js';
import { resolveFile } from './remote.js';

interface Options extends Pick<ImageOptions, 'width' | 'height' | 'fit' | 'format' | 'preset'> {
  signed?: boolean;
  expires?: number;
  revision?: number;
  download?: boolean;
  json?: boolean;
}

async function run(file: string, { signed, expires, revision, json, ...options }: Options) {
  const { client, links } = await connect();
  const { assetId } = await resolveFile(client, file);
  const { effectiveVisibility } = await client.files.stat(assetId, { v: revision });
  const grant =
    signed || expires ? await client.signedLinks.create(assetId, { ttl: expires ?? 3600, revision }) : undefined;
  const url = (await links()).url(assetId, { ...options, version: revision, token: grant?.token });
  if (!json && effectiveVisibility === 'private') {
    note(
      grant
        ? `The link works until ${formatTime(grant.expiresAt)}.`
        : 'The file is private: add --signed for a link that opens it.',
    );
  } else if (!json && grant) note('The file is public, so this link will go on working after it expires.');
  return { json: { assetId, url, visibility: effectiveVisibility, expiresAt: grant?.expiresAt ?? null }, lines: [url] };
}

export function link(program: Command): void {
  clientCommand(program, 'link <file>', "print a file's link", [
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
    )
    .action(withReport(run));
}
