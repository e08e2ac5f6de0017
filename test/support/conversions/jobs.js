import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatOfName } from '../../../dist/contract/conversion-formats.js';
import { bytesOf } from '../files.js';
import { putBytes } from '../workspace.js';

export const jobPath = ({ id }, rest = '') => `/api/conversions/${id}${rest}`;

export const requestFor = (filename, size, outputFormat, options) => ({
  body: { inputFormat: formatOfName(filename), outputFormat, filename, size, options },
});

/** Creates, uploads and starts a job. Its `as` is a client that may read it. */
export async function startJob(api, filename, bytes, outputFormat, options) {
  const request = requestFor(filename, Buffer.byteLength(bytes), outputFormat, options);
  const job = await api.ok('POST', '/api/conversions', request);
  const as = job.accessToken ? api.with({ 'X-Conversion-Token': job.accessToken }) : api;
  await putBytes(job.uploadUrl, bytes);
  await as.ok('POST', jobPath(job, '/start'));
  return { ...job, as };
}

export async function endOf(job, api = job.as) {
  for (;;) {
    const latest = await api.ok('GET', jobPath(job));
    if (!['queued', 'processing'].includes(latest.status)) return { ...job, ...latest };
    await sleep(150);
  }
}

export const runJob = async (...request) => endOf(await startJob(...request));

export async function resultOf(job, api = job.as) {
  if (job.status === 'failed') throw new Error(`The conversion failed: ${JSON.stringify(job.error)}`);
  return bytesOf(fetch((await api.ok('GET', jobPath(job, '/download'))).url));
}

/** The bytes of a conversion that must succeed. */
export const converted = async (...request) => resultOf(await runJob(...request));

/** Those bytes, and the job's warnings as one text. */
export async function convertedWithWarnings(...request) {
  const job = await runJob(...request);
  return { bytes: await resultOf(job), warnings: job.warnings.map(({ message }) => message).join('\n') };
}

/** The code and message of a conversion that must fail. */
export async function failureOf(...request) {
  const { status, error } = await runJob(...request);
  return error ? `${error.code}: ${error.message}` : status;
}

export const jobFoldersOf = (server) => readdir(join(server.dataDir, 'work')).catch(() => []);

/** The processes that descend from a server, as `{pid, name}`. */
export async function childrenOf({ pid }) {
  const read = (path) => readFile(`/proc/${path}`, 'utf8').catch(() => '');
  const found = [];
  for (const child of (await read(`${pid}/task/${pid}/children`)).split(' ').filter(Boolean)) {
    // Not `comm`, which names the thread: Node 24 calls it MainThread.
    const [program] = (await read(`${child}/cmdline`)).split('\0');
    found.push({ pid: child, name: basename(program) }, ...(await childrenOf({ pid: child })));
  }
  return found;
}

export const isRunning = async ({ pid }) => /\) [^Z]/.test(await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => ''));
