import type { Conversion } from '../../contract/conversions.js';
import type { Api } from '../api.js';
import { UploadError } from '../errors.js';
import { sleep } from '../retry.js';
import type { Body, CallOptions } from '../routes.js';

export type SavePlace = Body<'POST /api/conversions/{job_id}/save'>;

export async function saveAndWait(api: Api, id: string, body: SavePlace, call: CallOptions = {}): Promise<Conversion> {
  const params = { job_id: id };
  let job = await api.request('POST /api/conversions/{job_id}/save', { ...call, params, body });
  for (let pause = 150; job.savedAssetId === null; pause = Math.min(pause * 2, 1500)) {
    if (job.saveError) throw new UploadError(job.saveError.code, job.saveError.message);
    await sleep(pause, call.signal);
    job = await api.request('GET /api/conversions/{job_id}', { ...call, params });
  }
  return job;
}
