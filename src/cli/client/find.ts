import { type Command, InvalidArgumentError } from 'commander';
import { parseTimestamp } from '../../sdk/index.js';
import { clientCommand, connect, type Report, withReport } from './command.js';
import { CliError } from './exit-codes.js';
import { note, table } from './output.js';
import { asPrefix, listBuckets, resolveRemotePath } from './remote.js';
import { tagList } from './tag.js';

const mostSearchResults = 50;

interface Options {
  in?: string;
  tag?: string[];
  type?: string;
  after?: string;
  before?: string;
  minSize?: number;
  maxSize?: number;
  links?: boolean;
  json?: boolean;
}

function parseSize(text: string): number {
  const [, amount, unit = ''] = /^(\d{1,12}(?:\.\d+)?)\s*(?:([kmgt])i?)?b?$/i.exec(text) ?? [];
  if (!amount) throw new InvalidArgumentError('Give bytes, or a size such as 500K, 20M or 1.5G.');
  return Math.round(Number(amount) * 1024 ** (unit ? 'kmgt'.indexOf(unit.toLowerCase()) + 1 : 0));
}

/** An extension such as `jpg` would find nothing, and not say why. */
function parseType(text: string): string {
  if (!/^(application|audio|font|image|message|model|text|video)(\/|$)/i.test(text))
    throw new InvalidArgumentError('Give a media type such as image/jpeg or application/pdf, or its first half.');
  return text;
}

function parseDate(text: string): string {
  if (Number.isNaN(parseTimestamp(text))) throw new InvalidArgumentError('Give a date such as 2026-03-31.');
  return text;
}

async function run(text: string | undefined, options: Options): Promise<Report> {
  const { client, links } = await connect();
  const { tag, type, after, before, minSize, maxSize } = options;
  const filter = { tag, type, modified_after: after, modified_before: before, min_size: minSize, max_size: maxSize };
  const place = options.in === undefined ? undefined : await resolveRemotePath(client, options.in);
  const bucket_id = place?.bucketId;

  const found = new Map<string, { bucketId: string; key: string }>();
  if (text === undefined) {
    for await (const file of client.files.iterateAll({ ...filter, bucket_id, prefix: asPrefix(place?.path ?? '') })) {
      found.set(file.objectAssetId, file);
    }
  } else {
    if (place?.path) throw new CliError('usage', 'With a text to search for, --in takes a bucket but no folder.');
    // Any filter, even one that all files pass, leaves buckets and activity out of the results.
    const query = { q: text, ...filter, min_size: minSize ?? 0, bucket_id, limit: mostSearchResults };
    const { items } = await client.files.search({ ...query, scope: place ? 'bucket' : 'org' });
    for (const item of items) if (item.type === 'object' || item.type === 'content') found.set(item.assetId, item);
    if (items.length === mostSearchResults) note(`These are the best ${mostSearchResults} matches; there may be more.`);
  }

  if (found.size === 0 && !options.json) note('No file matches.');

  const names = new Map((await listBuckets(client)).map(({ id, name }) => [id, name]));
  const builder = await links();
  const files = [...found].map(([assetId, { bucketId, key }]) => ({
    assetId,
    bucketId,
    key,
    url: builder.url(assetId),
  }));
  const rows = files.map(({ bucketId, key, url }) => [
    ...(options.links ? [url] : []),
    `${names.get(bucketId)}/${key}`,
  ]);
  return { json: { files }, lines: table(rows) };
}

export function find(program: Command): void {
  clientCommand(program, 'find [text]', 'find files by their words, tags, type, date or size', [
    'find kettle',
    'find --tag sale --type image --links',
    'find --in Website/video --min-size 100M --before 2026-01-01',
  ])
    .option('--in <bucket/folder>', 'look only here')
    .option('--tag <tags>', 'with all of these tags', tagList)
    .option('--type <type>', 'such as image or application/pdf', parseType)
    .option('--after <date>', 'modified on this day or later (UTC)', parseDate)
    .option('--before <date>', 'modified before this day (UTC)', parseDate)
    .option('--min-size <size>', 'at least this large, such as 20M', parseSize)
    .option('--max-size <size>', 'at most this large', parseSize)
    .option('-l, --links', "show each file's link")
    .action(withReport(run));
}
