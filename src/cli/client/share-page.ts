import { basename, resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Client } from '../../sdk/index.js';
import { abortOnInterrupt, type Report } from './command.js';
import { CliError, kindOf } from './exit-codes.js';
import { findLocalFiles } from './local-files.js';
import { count, formatTime, note } from './output.js';
import { withProgress } from './progress.js';

export interface PageOptions {
  name?: string;
  password?: string;
  maxDownloads?: number;
  /** Seconds. */
  expires?: number;
  hidden?: boolean;
  json?: boolean;
}

/** Checked here as well, so that a slip does not cost an upload. */
export function parsePassword(text: string): string {
  const { length } = [...text];
  if (length < 8 || length > 128) throw new InvalidArgumentError('Give 8 to 128 characters.');
  return text;
}

/** Uploads a local folder below `parent`, and resolves with the new folder's path. */
export async function uploadFolder(
  client: Client,
  source: string,
  bucketId: string,
  parent: string,
  options: PageOptions,
): Promise<string> {
  const { files, skipped, failed } = findLocalFiles([source], options.hidden === true);
  for (const file of skipped) note(`Skipped ${file.source}: ${file.reason}`);
  if (files.length + failed.length === 0) throw new CliError('usage', `${source} has no files to share.`);
  const path = `${parent}/${options.name ?? basename(resolve(source))}/`;
  if (failed.length === 0) {
    const list = files.map(({ source, folder, name }) => ({
      source,
      name,
      path: path + folder,
      visibility: 'private' as const,
    }));
    const signal = abortOnInterrupt();
    const outcomes = await withProgress((onProgress) => client.uploadMany(bucketId, list, { signal, onProgress }));
    for (const outcome of outcomes)
      if (outcome.status !== 'ready') failed.push({ source: outcome.key, error: outcome.error });
  }
  for (const file of failed) note(`Failed ${file.source}: ${file.error.message}`);
  if (failed[0])
    throw new CliError(kindOf(failed[0].error), `Nothing was shared, because ${count(failed.length, 'file')} failed.`);
  return path;
}

export async function createPage(
  client: Client,
  target: { assetId: string } | { bucketId: string; path: string },
  { password, maxDownloads, expires, json }: PageOptions,
): Promise<Report & { json: object }> {
  const end = expires && new Date(Date.now() + expires * 1000).toISOString();
  const share = await client.shares.create({ ...target, password, maxDownloads, expiresAt: end || undefined });
  const { id: shareId, url, expiresAt, bucketId, path: key, hasPassword } = share;
  if (!json && expiresAt) note(`The link works until ${formatTime(expiresAt)}.`);
  if (!json && maxDownloads) note(`It allows ${count(maxDownloads, 'download')}.`);
  return {
    json: {
      shareId,
      url,
      bucketId,
      key,
      expiresAt,
      hasPassword,
      maxDownloads: share.maxDownloads,
      historyVisible: false,
    },
    lines: [url],
  };
}
