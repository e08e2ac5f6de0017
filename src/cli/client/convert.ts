import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type Command, Option } from 'commander';
import { convertedName, normalizeFormat } from '../../contract/conversion-formats.js';
import type { Conversion, ConversionOptions } from '../../contract/conversions.js';
import type { Client } from '../../sdk/index.js';
import { abortOnInterrupt, clientCommand, connect, describeError, positiveInteger, withReport } from './command.js';
import { CliError, exitCodes } from './exit-codes.js';
import { note } from './output.js';
import { resolveFile, resolveRemotePath } from './remote.js';

interface Flags extends ConversionOptions {
  to: string;
  from?: string;
  output?: string;
  save?: string;
  stored?: boolean;
  force?: boolean;
  json?: boolean;
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Beside a local source, unless told otherwise. */
function destinationOf(file: string, name: string, { to, output, stored, force }: Flags): string {
  const folder = output ?? (stored ? '.' : dirname(file));
  const path = isFolder(folder) ? join(folder, convertedName(name, normalizeFormat(to))) : folder;
  if (!isFolder(dirname(path)) || path.endsWith('/')) throw new CliError('notFound', `There is no folder for ${path}.`);
  if (existsSync(path) && !force) throw new CliError('refused', `${path} exists. Give --force to write over it.`);
  return path;
}

/** A download that breaks off leaves no half of a file behind. */
async function downloadTo(path: string, client: Client, job: Conversion, signal: AbortSignal): Promise<void> {
  const response = await fetch((await client.conversions.download(job.id)).url, { signal });
  if (!response.ok || !response.body) throw new CliError('unavailable', `The download gave ${response.status}.`);
  const draft = join(dirname(path), `.holdfast-${randomUUID()}`);
  try {
    await writeFile(draft, response.body);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function run(files: string[], flags: Flags) {
  const { to, from, output, save, stored, force: _force, json, ...options } = flags;
  if (files.length > 1 && output && !isFolder(output)) {
    throw new CliError('usage', 'With several files, --output must be a folder.');
  }
  const { client, links } = await connect();
  const signal = abortOnInterrupt();
  const place = save === undefined ? undefined : await resolveRemotePath(client, save);

  async function convertOne(file: string) {
    const remote = stored ? await resolveFile(client, file) : undefined;
    const name = basename(remote?.key ?? file);
    if (!from && !name.includes('.')) throw new CliError('usage', `${name} has no extension. Give --from.`);
    const path = place && !output ? undefined : destinationOf(file, name, flags);
    const job = await client.conversions.convert(remote ?? file, { to, from, name, options, signal });
    if (path) await downloadTo(path, client, job, signal);
    const assetId = place && (await client.conversions.saveAndWait(job.id, place, { signal })).savedAssetId;
    const url = assetId ? (await links()).url(assetId) : undefined;
    if (!json) for (const { message } of job.warnings ?? []) note(`${file}: ${message}`);
    return { source: file, jobId: job.id, bytes: job.outputBytes, path, assetId, url, warnings: job.warnings };
  }

  const [converted, failed] = [[], []] as [Awaited<ReturnType<typeof convertOne>>[], object[]];
  for (const file of files) {
    try {
      converted.push(await convertOne(file));
    } catch (error) {
      if (files.length === 1 || signal.aborted) throw error;
      failed.push({ source: file, error: describeError(error as Error) });
      if (!json) note(`${file}: ${(error as Error).message}`);
    }
  }
  const lines = converted.flatMap(({ path, url }) => [path, url].filter((line) => line !== undefined));
  return { json: { converted, failed }, lines, exitCode: failed.length > 0 ? exitCodes.partial : 0 };
}

export function convert(program: Command): void {
  clientCommand(program, 'convert <files...>', 'turn files into another format', [
    'convert report.docx --to pdf',
    'convert *.heic --to jpg --width 2000 --output ./photos',
    'convert Media/talk.mov --stored --to mp4 --save Media/web',
  ])
    .requiredOption('--to <format>', 'the format to make, such as pdf')
    .option('--from <format>', "the files' format, if their extension does not tell")
    .option('-o, --output <path>', 'a file, or a folder for the results (default: beside each source)')
    .option('--force', 'write over files that exist')
    .option('--stored', 'the files are on the server: BUCKET/key, an id or a link')
    .option('--save <bucket/folder>', 'save the results on the server, and print their links')
    .option('--width <pixels>', 'fit pictures and video inside this width', positiveInteger)
    .option('--height <pixels>', 'fit pictures and video inside this height', positiveInteger)
    .option('--quality <1-100>', 'of lossy formats', positiveInteger)
    .option('--fps <1-30>', 'frames a second of a video or GIF', positiveInteger)
    .option('--background <colour>', 'what fills the transparent parts of a picture')
    .addOption(new Option('--effort <level>', 'time against size').choices(['fast', 'balanced', 'maximum']))
    .option('--encoding <name>', 'of text, CSV, HTML and names in archives, such as windows-1251 or shift_jis')
    .option('--delimiter <character>', 'what parts the cells of a CSV source')
    .option('--sheet <name>', 'the sheet to write as CSV (default: the first visible one)')
    .action(withReport(run));
}
