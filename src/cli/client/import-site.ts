import { type Command, Option } from 'commander';
import { type MediaType, mediaTypes } from '../../contract/site-import-terms.js';
import type { SiteMedia, SiteScanDetail } from '../../contract/site-imports.js';
import type { Client } from '../../sdk/index.js';
import { abortOnInterrupt, clientCommand, connect, positiveInteger, type Report, withReport } from './command.js';
import { CliError, exitCodes } from './exit-codes.js';
import { type MapFlags, mapFileOf, saveMap, withMapOptions } from './map-file.js';
import { count, formatSize, note, table } from './output.js';
import { resolveRemotePath } from './remote.js';

interface Flags extends MapFlags {
  maxPages?: number;
  type?: MediaType[];
  match?: string;
  json?: boolean;
}

const isScanId = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);

/** Ctrl-C cancels the work on the server too. */
async function follow(client: Client, id: string, signal: AbortSignal): Promise<SiteScanDetail> {
  const show = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  const onProgress = ({ status, progress, pagesScanned, mediaFound }: SiteScanDetail) =>
    show(`${status} ${progress}%: ${count(pagesScanned, 'page')}, ${count(mediaFound, 'file')}`);
  try {
    const scan = await client.siteImports.wait(id, { signal, onProgress });
    if (scan.status === 'failed') throw new CliError('refused', `The scan failed: ${scan.error}`);
    return scan;
  } catch (error) {
    if (signal.aborted) await client.siteImports.cancel(id).catch(() => {});
    throw error;
  } finally {
    show('');
  }
}

const rowOf = (item: SiteMedia): string[] => [
  item.mediaType,
  item.broken ? 'broken' : item.byteSize === null ? '' : formatSize(item.byteSize),
  count(item.references, 'use'),
  item.originalUrl,
];

async function run(site: string, place: string | undefined, flags: Flags): Promise<Report> {
  const { maxPages, type, match = '', json } = flags;
  if (flags.map !== undefined && place === undefined)
    throw new CliError('usage', 'A map needs an import. Name a bucket too.');
  const mapFile = mapFileOf(flags);
  const { client } = await connect();
  const signal = abortOnInterrupt();
  const tell = (text: string) => json || note(text);
  const chosenOf = ({ media }: SiteScanDetail) =>
    media.filter((item) => (type?.includes(item.mediaType) ?? true) && item.originalUrl.includes(match));

  const destination = place === undefined ? undefined : await resolveRemotePath(client, place);
  const id = isScanId(site) ? site : (await client.siteImports.scan({ url: site, maxPages })).id;
  let scan = await follow(client, id, signal);
  for (const { url, reason } of scan.skipped) tell(`Skipped ${url}: ${reason}`);
  tell(`Scan ${id} found ${count(scan.mediaFound, 'file')} on ${count(scan.pagesScanned, 'page')}.`);
  if (!destination) {
    tell(`To import them: holdfast import-site ${id} BUCKET`);
    return { json: { ...scan, media: chosenOf(scan) }, lines: table(chosenOf(scan).map(rowOf)) };
  }

  const mediaIds = chosenOf(scan).flatMap((item) => (item.broken ? [] : item.id));
  if (mediaIds.length > 0) {
    await client.siteImports.import(id, { ...destination, mediaIds });
    scan = await follow(client, id, signal);
  }
  const media = chosenOf(scan);
  const imported = media.filter((item) => item.newUrl);
  for (const { newUrl, broken, originalUrl, error } of media) {
    if (!newUrl) tell(`${broken ? 'Broken' : 'Not imported'} ${originalUrl}: ${error ?? 'The import was cancelled'}`);
  }
  tell(`Imported ${imported.length} of ${count(mediaIds.length, 'file')}.`);
  if (scan.warning) tell(scan.warning);
  if (mapFile) for (const warning of await saveMap(client.siteImports, id, mapFile)) tell(warning);
  return {
    json: { ...scan, media },
    lines: imported.map((item) => `${item.newUrl}  ${item.originalUrl}`),
    exitCode: imported.length < mediaIds.length ? exitCodes.partial : 0,
  };
}

export function importSite(program: Command): void {
  const description =
    "list a website's media, or with a bucket import them; SITE is an address or an earlier scan's id";
  const command = clientCommand(program, 'import-site <site> [bucket/folder]', description, [
    'import-site example.com',
    'import-site example.com Website --max-pages 200 --map redirects.conf',
    'import-site example.com Website/old --match /uploads/ --type image document',
  ])
    .option('--max-pages <1-200>', 'how many pages to read (default: 50)', positiveInteger)
    .addOption(new Option('--type <types...>', 'only these kinds of file').choices(mediaTypes))
    .option('--match <text>', 'only files whose address holds this text');
  withMapOptions(command).action(withReport(run));
}
