import { formatOfName } from '../../contract/conversion-formats.js';
import type { Conversion, ConversionOptions, NewConversion } from '../../contract/conversions.js';
import type { Api } from '../api.js';
import { HoldfastError, NetworkError, UploadError } from '../errors.js';
import { headersFor, retryPolicyOf, urlOf } from '../request.js';
import { sleep, withRetries } from '../retry.js';
import type { CallOptions } from '../routes.js';
import { sendBody } from '../uploads/send-body.js';
import { type OpenSource, openSource, type UploadSource } from '../uploads/source.js';

/** A job ended without a result. `code` is the job's error code, or `cancelled`. */
export class ConversionError extends HoldfastError {
  override name = 'ConversionError';
  readonly code: string;

  constructor(readonly job: Conversion) {
    super(job.error?.message ?? `The conversion was ${job.status}`);
    this.code = job.error?.code ?? job.status;
  }
}

/** Bytes to upload, or a stored file. */
export type ConversionInput = UploadSource | { assetId: string; version?: number };

export interface WaitOptions extends CallOptions {
  /** Gets the job each time that it is read. */
  onProgress?(job: Conversion): void;
}

export interface ConvertOptions extends WaitOptions {
  to: string;
  /** The extension of `name` unless given. */
  from?: string;
  /** That of the path or File unless given. */
  name?: string;
  options?: ConversionOptions;
  /** Gets the share of the source that has been sent, from 0 to 1. */
  onUpload?(share: number): void;
}

export async function waitFor(api: Api, id: string, { onProgress, ...call }: WaitOptions = {}): Promise<Conversion> {
  for (let pause = 250; ; pause = Math.min(pause * 1.5, 1500)) {
    await sleep(pause, call.signal);
    const job = await api.request('GET /api/conversions/{job_id}', { ...call, params: { job_id: id } });
    onProgress?.(job);
    if (job.status === 'complete') return job;
    if (job.status === 'failed' || job.status === 'cancelled') throw new ConversionError(job);
  }
}

const isStored = (source: ConversionInput): source is { assetId: string; version?: number } =>
  typeof source === 'object' && 'assetId' in source;

const tokenHeader = ({ accessToken }: NewConversion): Record<string, string> =>
  accessToken ? { 'X-Conversion-Token': accessToken } : {};

async function upload(api: Api, job: NewConversion, source: OpenSource, call: CallOptions, how: ConvertOptions) {
  const params = { job_id: job.id };
  const onSent = (bytes: number) => how.onUpload?.(bytes / source.size);
  const put = (url: string, credentials: Record<string, string> = {}) => {
    const headers = { ...credentials, 'content-type': 'application/octet-stream' };
    return sendBody(api.options, { method: 'PUT', url, headers, body: source, signal: call.signal, onSent });
  };
  try {
    await put(job.uploadUrl ?? '');
  } catch (error) {
    if (!(error instanceof NetworkError)) throw error;
    const url = urlOf(api.options, '/api/conversions/{job_id}/upload', { params });
    await withRetries(retryPolicyOf(api.options, call), { repeatable: false, signal: call.signal }, () =>
      put(url, Object.fromEntries(headersFor(api.options, call.headers))),
    );
  }
  onSent(source.size);
  await api.request('POST /api/conversions/{job_id}/start', { ...call, params });
}

/** Resolves with the complete job, and its `accessToken` if it is anonymous. An abort cancels the job. */
export async function convert(api: Api, input: ConversionInput, how: ConvertOptions): Promise<NewConversion> {
  const { signal, retry, onProgress } = how;
  const source = isStored(input) ? undefined : await openSource(input, signal);
  try {
    const filename = how.name ?? source?.name;
    const inputFormat = how.from ?? formatOfName(filename ?? '');
    if (!inputFormat) throw new TypeError('Give `from`, or a `name` with an extension');
    if (source?.size === 0) throw new UploadError('empty_file', 'The file is empty');
    const origin = isStored(input)
      ? { sourceAssetId: input.assetId, sourceVersion: input.version }
      : { filename: filename ?? `file.${inputFormat}`, size: source?.size };
    const body = { inputFormat, outputFormat: how.to, options: { ...how.options }, ...origin };
    const job = await api.request('POST /api/conversions', { body, signal, retry, headers: how.headers });
    const headers = { ...how.headers, ...tokenHeader(job) };
    try {
      if (source) await upload(api, job, source, { headers, signal, retry }, how);
      const complete = await waitFor(api, job.id, { headers, signal, retry, onProgress });
      return { ...complete, ...(job.accessToken && { accessToken: job.accessToken }) };
    } catch (error) {
      // Frees the caller's place and units. If this fails too, they lapse by themselves.
      const cancel = { params: { job_id: job.id }, headers, retry: { retries: 0 }, signal: AbortSignal.timeout(5000) };
      if (!(error instanceof ConversionError))
        await api.request('DELETE /api/conversions/{job_id}', cancel).catch(() => {});
      throw error;
    }
  } finally {
    await source?.close?.();
  }
}
