import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { ImportRetry, SourceSummary } from '../../contract/imports.js';
import { CliError } from './exit-codes.js';
import { formatSize, note } from './output.js';

// Secrets come from the environment, since an argument shows in the shell's history and in the list of processes.

export function s3Credentials() {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_SESSION_TOKEN } = process.env;
  if (!accessKeyId || !secretAccessKey)
    throw new CliError('usage', "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to the source's key.");
  return { accessKeyId, secretAccessKey, sessionToken: AWS_SESSION_TOKEN || undefined };
}

/** Cloudinary's console shows this variable, and its SDKs read it. */
export function cloudinaryAccount() {
  const url = URL.parse(process.env.CLOUDINARY_URL?.trim() ?? '');
  if (url?.protocol !== 'cloudinary:' || !url.username || !url.password)
    throw new CliError('usage', 'Set CLOUDINARY_URL to cloudinary://API_KEY:API_SECRET@CLOUD_NAME.');
  return {
    cloudName: url.hostname,
    apiKey: decodeURIComponent(url.username),
    apiSecret: decodeURIComponent(url.password),
    apiUrl: url.searchParams.get('upload_prefix') ?? undefined,
  };
}

export function credentialsFor({ type }: SourceSummary): ImportRetry['source'] {
  if (type === 'urls') return {};
  if (type === 's3') return s3Credentials();
  const { apiKey, apiSecret } = cloudinaryAccount();
  return { apiKey, apiSecret };
}

/** `-` is standard input. */
export async function urlsIn(path: string, { quiet = false } = {}): Promise<string[]> {
  const { describeOtherRows, maxUrlListBytes, readUrlList } = await import('../../contract/url-list.js');
  const { decodeText } = await import('../../contract/text.js');
  const bytes = await buffer(path === '-' ? process.stdin : createReadStream(path, { end: maxUrlListBytes })).catch(
    () => {
      throw new CliError('notFound', `There is no file ${path} that can be read.`);
    },
  );
  if (bytes.length > maxUrlListBytes)
    throw new CliError('refused', `A list may have at most ${formatSize(maxUrlListBytes)}.`);
  try {
    const list = readUrlList(decodeText(bytes), path);
    const remark = describeOtherRows(list);
    if (remark && !quiet) note(remark);
    return list.urls;
  } catch (error) {
    throw new CliError('refused', `${(error as Error).message}.`);
  }
}
