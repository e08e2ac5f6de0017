import { type Command, InvalidArgumentError } from 'commander';
import type { Client } from '../../sdk/index.js';
import { clientCommand, connect, type Report, withReport } from './command.js';
import { type RemoteEntry, resolveEntries } from './entries.js';
import { CliError } from './exit-codes.js';
import { count, table } from './output.js';

const filesAtOnce = 500;

interface Options {
  add?: string[];
  remove?: string[];
  alt?: string;
  description?: string;
  field?: Record<string, string>;
}

/** For an option that may be repeated, or hold several tags with commas between. */
export function tagList(text: string, earlier: string[] = []): string[] {
  const tags = text.split(',').flatMap((tag) => tag.trim() || []);
  if (tags.length === 0) throw new InvalidArgumentError('Give a tag.');
  return [...earlier, ...tags];
}

function fieldList(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=VALUE, or NAME= to remove the field.');
  return { ...earlier, [name]: value };
}

async function filesOf(client: Client, entries: RemoteEntry[]) {
  const files = [];
  for (const { assetId, bucketId, key } of entries) {
    if (assetId) files.push(await client.files.stat(assetId));
    else for await (const file of client.files.iterateAll({ bucket_id: bucketId, prefix: key })) files.push(file);
  }
  return files.map(({ objectAssetId, key, alt, description, tags, fields }) => ({
    assetId: objectAssetId,
    key,
    alt,
    description,
    tags,
    fields,
  }));
}

async function run(places: string[], { add, remove, alt, description, field }: Options): Promise<Report> {
  const { client } = await connect();
  const entries = await resolveEntries(client, places);
  const describes = alt !== undefined || description !== undefined || field !== undefined;
  if (describes && entries.some(({ assetId }) => !assetId))
    throw new CliError('usage', '--alt, --description and --field take files, not folders.');
  let files = await filesOf(client, entries);

  for (let start = 0; (add || remove) && start < files.length; start += filesAtOnce) {
    const assetIds = files.slice(start, start + filesAtOnce).map(({ assetId }) => assetId);
    await client.tags.apply({ assetIds, add, remove });
  }
  for (const file of describes ? files : []) {
    const merged = Object.entries({ ...file.fields, ...field }).filter(([name]) => field?.[name] !== '');
    await client.files.update(file.assetId, { alt, description, fields: field && Object.fromEntries(merged) });
  }
  if (add || remove || describes) files = await filesOf(client, entries);

  const [only] = files;
  if (files.length !== 1 || !only) {
    return {
      json: { files },
      lines: [...table(files.map(({ key, tags }) => [key, tags.join(', ')])), count(files.length, 'file')],
    };
  }
  const facts = [
    ['tags', only.tags.join(', ')],
    ['alt', only.alt],
    ['description', only.description],
    ...Object.entries(only.fields),
  ];
  const rows = facts.filter(([, value]) => value !== null).map((fact) => fact.map(String));
  return { json: { files }, lines: table(rows) };
}

export function tag(program: Command): void {
  clientCommand(program, 'tag <places...>', 'show or change the tags, alt text and fields of files', [
    'tag Shop/kettle.jpg --add kitchen,sale --alt "A red kettle" --field sku=K-204',
    'tag Shop/winter --remove sale',
    'tag Shop/kettle.jpg',
  ])
    .usage('[options] <file or folder...>')
    .option('--add <tags>', 'add tags, with commas between', tagList)
    .option('--remove <tags>', 'remove tags', tagList)
    .option('--alt <text>', 'set the alt text; an empty one removes it')
    .option('--description <text>', 'set the description')
    .option('--field <name=value>', 'set a field, or with no value remove it', fieldList)
    .action(withReport(run));
}
