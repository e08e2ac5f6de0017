import type { MapFormat } from '../../../../../contract/site-import-terms.js';
import type { RedirectMap } from '../../../../../contract/site-imports.js';
import type { Services } from '../../../feature.js';
import { siteOf } from '../addresses.js';
import { linkTo } from '../present.js';
import { mediaOf } from '../queries.js';
import type { SiteScanRow } from '../tables.js';
import { rulesOf } from './rules.js';
import { serverFormats } from './servers.js';

type Items = RedirectMap['items'];

const siteOfItem = ({ originalUrl }: Items[number]): string => siteOf(new URL(originalUrl).host);

async function importedOf(services: Services, scanId: string): Promise<Items> {
  const rows = await services.db.report(
    mediaOf(services.db.read, scanId)
      .select(['url', 'files.id', 'files.key'])
      .where('buckets.id', 'is not', null)
      .$narrowType<{ id: string; key: string }>()
      .orderBy('url'),
  );
  return rows.map(({ url, id, key }) => ({ originalUrl: url, newUrl: linkTo(services, id), assetId: id, key }));
}

async function toCsv(items: Items): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  const columns = ['originalUrl', 'newUrl', 'assetId', 'key'];
  // Excel needs the mark to read UTF-8. Quoting every cell keeps one whole where `;` separates them.
  return stringify(items, {
    columns,
    header: true,
    bom: true,
    quoted: true,
    escape_formulas: true,
    record_delimiter: 'windows',
  });
}

/** A web server sees only paths, so its formats hold one host's URLs: the site's, unless another is asked for. */
export async function writeMap(services: Services, scan: SiteScanRow, query: { format: MapFormat; host?: string }) {
  const { format, host } = query;
  const all = await importedOf(services, scan.id);
  const site = siteOf(host ?? scan.host);
  const ofSite = all.filter((item) => siteOfItem(item) === site);
  const items = host === undefined ? all : ofSite;
  if (format === 'json')
    return { items, filename: 'redirects.json', type: 'application/json', text: JSON.stringify({ items }) };
  if (format === 'csv') return { items, filename: 'redirects.csv', type: 'text/csv', text: await toCsv(items) };

  const { filename, usage, write } = serverFormats[format];
  const others = [...new Set(all.map(siteOfItem))].filter((other) => other !== site);
  const notes = [`${usage} of ${site}.`, ...others.map((other) => `Files of ${other} have a map of their own.`)];
  const comments = notes.map((note) => `# ${note.replace(/[^\w .:[\]-]/g, '?')}`);
  return { items, filename, type: 'text/plain', text: `${[...comments, ...rulesOf(ofSite).map(write)].join('\n')}\n` };
}
