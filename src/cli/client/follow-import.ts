import { describeSource } from '../../contract/import-terms.js';
import type { Import, ImportFile } from '../../contract/imports.js';
import type { Client } from '../../sdk/index.js';
import { abortOnInterrupt, type Report } from './command.js';
import { CliError, exitCodes } from './exit-codes.js';
import { type MapFile, saveMap } from './map-file.js';
import { count, formatSize, formatTime, note } from './output.js';
import { withProgress } from './progress.js';

/** Of each kind. The API and the dashboard list them all. */
const maxNamed = 1000;

export function summaryOf({ counts, bytes, dryRun }: Import): string {
  const words = {
    imported: 'new',
    updated: 'updated',
    unchanged: 'unchanged',
    skipped: 'left alone',
    failed: 'failed',
    pending: 'not reached',
  };
  const parts = Object.entries(words).flatMap(([name, word]) => {
    const number = counts[name as keyof typeof words];
    return number > 0 ? `${number} ${word}` : [];
  });
  const fetched = `${formatSize(bytes.fetched)} ${dryRun ? 'would be fetched; this was a dry run' : 'fetched'}`;
  return `${count(counts.total, 'file')}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}. ${fetched}.`;
}

export const rowOf = (run: Import): string[] => [
  run.id,
  formatTime(run.createdAt),
  run.status,
  describeSource(run.source),
  summaryOf(run),
];

function waitFor(client: Client, id: string, tell: (text: string) => void): Promise<Import> {
  const signal = abortOnInterrupt();
  let announced: string | undefined;
  return withProgress((show) =>
    client.imports.wait(id, {
      signal,
      onProgress({ source, counts, bytes, waiting }) {
        if (waiting && waiting.until !== announced)
          tell(`${waiting.reason}. Waiting until ${formatTime(waiting.until)}.`);
        announced = waiting?.until;
        const done = counts.total - counts.pending;
        const amount = `${done} of ${count(counts.total, 'file')}, ${formatSize(bytes.done)}`;
        // A list of URLs does not say how large its files are.
        const measure =
          source.type === 'urls'
            ? { sentBytes: done, totalBytes: counts.total }
            : { sentBytes: bytes.done, totalBytes: bytes.total };
        if (measure.totalBytes > 0) show?.({ ...measure, amount });
      },
    }),
  ).catch((error) => {
    if (!signal.aborted) throw error;
    throw new CliError('interrupted', `The import goes on. To stop it: holdfast import cancel ${id}`);
  });
}

/** Waits for an import's end, names what it did not bring, and writes its map. */
export async function followImport(
  client: Client,
  id: string,
  mapFile: MapFile | undefined,
  json = false,
): Promise<Report> {
  const tell = (text: string) => void (json || note(text));
  const run = await waitFor(client, id, tell);
  const problems: ImportFile[] = [];
  for (const status of ['skipped', 'failed'] as const) {
    if (run.counts[status] === 0) continue;
    const { items } = await client.imports.listFiles(id, { status, limit: maxNamed });
    problems.push(...items);
    for (const { originalUrl, reason } of items)
      tell(`${status === 'failed' ? 'Failed' : 'Left alone'} ${originalUrl}: ${reason}`);
    if (run.counts[status] > items.length) tell(`The dashboard lists the other ${run.counts[status] - items.length}.`);
  }
  if (run.status !== 'complete') tell(`To go on with it: holdfast import retry ${id}`);
  if (run.status === 'failed') throw new CliError('refused', `The import failed: ${run.error}`);
  const warnings = mapFile ? await saveMap(client.imports, id, mapFile) : [];
  for (const warning of warnings) tell(warning);
  return {
    json: { ...run, problems, warnings },
    lines: [summaryOf(run)],
    exitCode: run.status === 'complete' ? 0 : exitCodes.partial,
  };
}
