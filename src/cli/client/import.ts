import type { Command } from 'commander';
import type { Body } from '../../sdk/index.js';
import { clientCommand, connect, type Report, withReport } from './command.js';
import { CliError } from './exit-codes.js';
import { followImport, rowOf, summaryOf } from './follow-import.js';
import { cloudinaryAccount, credentialsFor, s3Credentials, urlsIn } from './import-sources.js';
import { type MapFlags, mapFileOf, withMapOptions } from './map-file.js';
import { note, table } from './output.js';
import { resolveRemotePath } from './remote.js';

interface Flags extends MapFlags {
  dryRun?: boolean;
  restoreTrashed?: boolean;
  wait?: boolean;
  json?: boolean;
}

type S3Flags = Flags & { endpoint?: string; region?: string; publicUrl?: string };

async function start(source: Body<'POST /api/imports'>['source'], place: string, flags: Flags): Promise<Report> {
  const { dryRun, restoreTrashed, wait, json } = flags;
  const mapFile = mapFileOf(flags);
  if (mapFile && (dryRun || !wait))
    throw new CliError('usage', `A map needs a finished import, so leave out ${dryRun ? '--dry-run' : '--no-wait'}.`);
  const { client } = await connect();
  const run = await client.imports.create({
    ...(await resolveRemotePath(client, place)),
    source,
    dryRun,
    restoreTrashed,
  });
  if (!wait) return { json: run, lines: [run.id] };
  if (!json) note(`Import ${run.id} runs on the server, and goes on without this command.`);
  return followImport(client, run.id, mapFile, json);
}

function startFromS3(from: string, place: string, flags: S3Flags): Promise<Report> {
  const [, bucket, prefix] = /^(?:s3:\/\/)?([^/:]+)(?:\/(.*))?$/s.exec(from) ?? [];
  if (!bucket)
    throw new CliError(
      'usage',
      'Name the source as s3://BUCKET or s3://BUCKET/PREFIX, and its server with --endpoint.',
    );
  const {
    endpoint = process.env.AWS_ENDPOINT_URL || undefined,
    region = process.env.AWS_REGION || undefined,
    publicUrl,
  } = flags;
  return start({ type: 's3', endpoint, region, bucket, prefix, publicUrl, ...s3Credentials() }, place, flags);
}

async function status(id: string | undefined, flags: Flags): Promise<Report> {
  const mapFile = mapFileOf(flags);
  if (mapFile && !id) throw new CliError('usage', "A map needs an import's id.");
  const { client } = await connect();
  if (id) return followImport(client, id, mapFile, flags.json);
  const { items } = await client.imports.list();
  return { json: items, lines: table(items.map(rowOf)) };
}

async function retry(id: string, flags: Flags): Promise<Report> {
  const mapFile = mapFileOf(flags);
  const { client } = await connect();
  await client.imports.retry(id, { source: credentialsFor((await client.imports.get(id)).source) });
  return followImport(client, id, mapFile, flags.json);
}

async function cancel(id: string): Promise<Report> {
  const run = await (await connect()).client.imports.cancel(id);
  return { json: run, lines: [`Cancelled. ${summaryOf(run)}`] };
}

export function importFiles(program: Command): void {
  const group = program
    .command('import')
    .description('have the server fetch files from S3, Cloudinary or a list of URLs')
    .helpGroup('Working with files:');
  const sourceCommand = (usage: string, description: string, examples: string[]) =>
    withMapOptions(clientCommand(group, usage, description, examples))
      .option('--dry-run', 'say what would happen, and store nothing')
      .option('--restore-trashed', 'take files of an earlier run out of the trash')
      .option('--no-wait', "print the import's id, and do not wait for its end");

  sourceCommand(
    's3 <source> <bucket/folder>',
    'from an S3 bucket; the key is in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY',
    [
      'import s3 s3://photos Website --region eu-west-1 --map map.json',
      'import s3 s3://photos/2024/ Archive --endpoint https://minio.example.com',
    ],
  )
    .option('--endpoint <url>', "the S3 server (default: AWS_ENDPOINT_URL, or else Amazon's)")
    .option('--region <name>', 'its region (default: AWS_REGION, or else us-east-1)')
    .option('--public-url <url>', "what stands before the key in today's links, for the map")
    .action(withReport(startFromS3));
  sourceCommand('cloudinary <bucket/folder>', 'from the Cloudinary account in CLOUDINARY_URL', [
    'import cloudinary Website --map map.json',
  ]).action(
    withReport((place: string, flags: Flags) => start({ type: 'cloudinary', ...cloudinaryAccount() }, place, flags)),
  );
  sourceCommand('urls <file> <bucket/folder>', 'from the URLs in a text or CSV file, or with - in standard input', [
    'import urls products.csv Shop/pictures --map map.csv',
  ]).action(
    withReport(async (file: string, place: string, flags: Flags) =>
      start({ type: 'urls', urls: await urlsIn(file, { quiet: flags.json }) }, place, flags),
    ),
  );
  withMapOptions(
    clientCommand(group, 'status [id]', 'list the imports, or follow one to its end', [
      'import status',
      'import status IMPORT_ID --map redirects.conf',
    ]),
  ).action(withReport(status));
  withMapOptions(
    clientCommand(group, 'retry <id>', 'go on with what failed or was not reached; it takes the credentials again', [
      'import retry IMPORT_ID',
    ]),
  ).action(withReport(retry));
  clientCommand(group, 'cancel <id>', 'stop an import; what is imported stays', ['import cancel IMPORT_ID']).action(
    withReport(cancel),
  );
}
