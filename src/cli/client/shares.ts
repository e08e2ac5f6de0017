import type { Command } from 'commander';
import type { Share, ShareVisit } from '../../contract/shares.js';
import type { Client } from '../../sdk/index.js';
import { clientCommand, connect, type Report, withReport } from './command.js';
import { CliError } from './exit-codes.js';
import { count, formatTime, table } from './output.js';

async function* eachShare(client: Client, closed: boolean): AsyncGenerator<Share> {
  let cursor: string | undefined;
  do {
    const page = await client.shares.list({ closed, cursor, limit: 200 });
    yield* page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

async function resolveShare(client: Client, idOrLink: string): Promise<Share> {
  const wanted = /\/s\/([\w-]+)/.exec(idOrLink)?.[1] ?? idOrLink;
  for await (const share of eachShare(client, true)) if (share.id === wanted || share.token === wanted) return share;
  throw new CliError('notFound', `There is no share ${idOrLink}. \`holdfast shares\` lists them.`);
}

function rowOf({ url, status, downloads, maxDownloads, path }: Share): string[] {
  const used =
    maxDownloads === null ? count(downloads, 'download') : `${downloads} of ${count(maxDownloads, 'download')}`;
  return [url, status, used, path];
}

function describe({ kind, file }: ShareVisit): string {
  if (kind === 'download') return `downloaded ${file ?? 'all'}`;
  return kind === 'view' ? 'opened the page' : 'tried a wrong password';
}

async function show(idOrLink: string | undefined, { closed = false }: { closed?: boolean }): Promise<Report> {
  const { client } = await connect();
  if (idOrLink !== undefined) {
    const share = await client.shares.get((await resolveShare(client, idOrLink)).id);
    const visits = share.visits.map((visit) => [formatTime(visit.at), describe(visit)]);
    return { json: share, lines: [...table([rowOf(share)]), ...table(visits)] };
  }
  const found: Share[] = [];
  for await (const share of eachShare(client, closed)) found.push(share);
  return {
    json: { shares: found },
    lines: [...table(found.map(rowOf)), count(found.length, closed ? 'share' : 'open share')],
  };
}

async function revoke(idOrLink: string): Promise<Report> {
  const { client } = await connect();
  const { id, path } = await resolveShare(client, idOrLink);
  await client.shares.revoke(id);
  return { json: { shareId: id, revoked: true }, lines: [`Revoked the share of ${path}. The files stay.`] };
}

export function shares(program: Command): void {
  clientCommand(program, 'shares [share]', 'list the open shares, or show the visits of one', [
    'shares --closed',
    'shares https://files.example.com/s/TOKEN',
  ])
    .option('--closed', 'include those that are expired, used up or revoked')
    .action(withReport(show));
}

export function unshare(program: Command): void {
  clientCommand(program, 'unshare <share>', 'revoke a share for good, by its link or id', [
    'unshare https://files.example.com/s/TOKEN',
  ]).action(withReport(revoke));
}
