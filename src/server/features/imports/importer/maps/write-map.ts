import type { ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { MapNotes, MapQuery } from '../../../../../contract/redirect-maps.js';
import { dispositionFor } from '../../../../http/disposition.js';
import { fail } from '../../../../http/errors.js';
import { errorCode } from '../../../../platform/errors.js';
import type { Services } from '../../../feature.js';
import { siteOf } from '../../fetching/index.js';
import type { MapEntry } from './entries.js';
import { type MapItem, MapReport, siteOfUrl } from './map-report.js';
import { type ServerFormat, serverFormats, writeRules } from './servers.js';

export interface MapSource {
  entries: AsyncIterable<MapEntry[]> | Iterable<MapEntry[]>;
  /** The main host; otherwise the one with most files. */
  host?: string;
}

/** Rules are sorted in memory, and no web server would load many more. */
const maxRules = 100_000;

async function* toJson({ entries }: MapSource, report: MapReport): AsyncIterable<string> {
  let separator = '';
  yield '{"items":[';
  for await (const batch of entries) {
    const items = report.itemsOf(batch);
    if (items.length === 0) continue;
    yield separator + JSON.stringify(items).slice(1, -1);
    separator = ',';
  }
  yield `],"warnings":${JSON.stringify(report.warnings)}}`;
}

async function* toCsv({ entries }: MapSource, report: MapReport): AsyncIterable<string> {
  const { stringify } = await import('csv-stringify/sync');
  const columns = ['originalUrl', 'newUrl', 'assetId', 'key'];
  // Excel needs the mark to read UTF-8. Quoting every cell keeps one whole where `;` separates them.
  const options = { columns, quoted: true, escape_formulas: true, record_delimiter: 'windows' };
  yield stringify([], { ...options, header: true, bom: true });
  for await (const batch of entries) yield stringify(report.itemsOf(batch), options);
}

/** A comment must stay one line, and Caddy expands `{$NAME}` even there. */
const asComment = (text: string): string => `# ${text.replace(/[\p{C}\u2028\u2029{}\\]/gu, '?').slice(0, 1000)}`;

/** A web server sees only paths, so its formats hold one host's URLs. */
async function serverMap(services: Services, source: MapSource, format: ServerFormat, host: string | undefined) {
  const report = new MapReport(services, host);
  const items: MapItem[] = [];
  for await (const batch of source.entries) {
    items.push(...report.itemsOf(batch));
    if (items.length > maxRules)
      fail(422, `A web server's map holds at most ${maxRules.toLocaleString('en')} rules. Take JSON or CSV instead`);
  }
  const hosts = report.hosts(source.host);
  const site = siteOf(host ?? hosts[0] ?? '');
  const rules = writeRules(
    format,
    items.filter((item) => siteOfUrl(item.originalUrl) === site),
  );
  const warnings = [...report.warnings, ...rules.warnings];
  const comments = [
    `${serverFormats[format].usage} of ${site}.`,
    ...hosts.filter((other) => other !== site).map((other) => `Files of ${other} have a map of their own.`),
    ...warnings.map((warning) => `Warning. ${warning}`),
  ];
  const lines = [
    ...comments.map(asComment),
    ...rules.lines.map((line) => ('rule' in line ? line.rule : asComment(line.comment))),
  ];
  return { hosts, warnings, text: `${lines.join('\n')}\n` };
}

export async function notesOnMap(services: Services, source: MapSource, { format, host }: MapQuery): Promise<MapNotes> {
  if (format !== 'json' && format !== 'csv') {
    const { hosts, warnings } = await serverMap(services, source, format, host);
    return { hosts, warnings };
  }
  const report = new MapReport(services, host);
  for await (const batch of source.entries) report.itemsOf(batch);
  return { hosts: report.hosts(source.host), warnings: report.warnings };
}

async function mapFile(services: Services, source: MapSource, { format, host }: MapQuery) {
  if (format === 'json')
    return {
      filename: 'redirects.json',
      type: 'application/json',
      text: toJson(source, new MapReport(services, host)),
    };
  if (format === 'csv')
    return { filename: 'redirects.csv', type: 'text/csv', text: toCsv(source, new MapReport(services, host)) };
  const { text } = await serverMap(services, source, format, host);
  return { filename: serverFormats[format].filename, type: 'text/plain', text: [text] };
}

/** Streams the answer itself, so the route has nothing left to send. */
export async function sendMap(
  services: Services,
  source: MapSource,
  query: MapQuery,
  response: ServerResponse,
): Promise<never> {
  const { filename, type, text } = await mapFile(services, source, query);
  response.writeHead(200, {
    'Content-Type': `${type}; charset=utf-8`,
    'Content-Disposition': dispositionFor('attachment', filename),
    'Content-Security-Policy': 'sandbox',
    'Cache-Control': 'no-store',
    'X-Content-Type-Options': 'nosniff',
  });
  await pipeline(text, response).catch((error) => {
    if (errorCode(error) !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  });
  return undefined as never;
}
