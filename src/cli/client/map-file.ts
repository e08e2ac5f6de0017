import { createWriteStream, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { type MapFormat, mapFormats } from '../../contract/site-import-terms.js';
import type { Client } from '../../sdk/index.js';
import { CliError } from './exit-codes.js';

export interface MapFlags {
  map?: string;
  format?: MapFormat;
  host?: string;
  force?: boolean;
}

export interface MapFile {
  path: string;
  format: MapFormat;
  host: string | undefined;
}

const names = { json: /\.json$/i, csv: /\.csv$/i, nginx: /\.conf$/i, caddy: /caddy(file)?$/i, netlify: /_redirects$/ };

export const withMapOptions = (command: Command): Command =>
  command
    .option('--map <file>', 'write the map from old URLs to new links')
    .addOption(new Option('--format <format>', "the map's format, if its name does not tell").choices(mapFormats))
    .option('--host <host>', "only this host's URLs in the map")
    .option('--force', 'write over a map that exists');

/** Settled before the work starts, so that a slip costs nothing. */
export function mapFileOf({ map: path, format, host, force }: MapFlags): MapFile | undefined {
  if (path === undefined) {
    if (format || host) throw new CliError('usage', `--${format ? 'format' : 'host'} needs --map FILE.`);
    return undefined;
  }
  const chosen = format ?? mapFormats.find((name) => names[name].test(path));
  if (!chosen) throw new CliError('usage', `The name ${path} does not tell the map's format. Give --format.`);
  if (!existsSync(dirname(path))) throw new CliError('notFound', `There is no folder for ${path}.`);
  if (existsSync(path) && !force) throw new CliError('refused', `${path} exists. Give --force to write over it.`);
  return { path, format: chosen, host };
}

/** Resolves with the map's warnings. */
export async function saveMap(
  from: Client['imports'] | Client['siteImports'],
  id: string,
  { path, ...query }: MapFile,
): Promise<string[]> {
  const { body } = await from.map(id, query);
  await pipeline(body ?? [], createWriteStream(path));
  return (await from.mapNotes(id, query)).warnings;
}
