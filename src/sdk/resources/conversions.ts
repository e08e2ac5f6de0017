import type { Api } from '../api.js';
import {
  type ConversionInput,
  type ConvertOptions,
  convert,
  type WaitOptions,
  waitFor,
} from '../conversions/convert.js';
import { type SavePlace, saveAndWait } from '../conversions/save.js';
import type { CallOptions } from '../routes.js';

/** An anonymous caller sends a job's token with each call: `{headers: {'X-Conversion-Token': job.accessToken}}`. */
export const conversions = (api: Api) => ({
  /** Takes every step up to a complete job. It rejects with `ConversionError` if the job fails. */
  convert: (source: ConversionInput, options: ConvertOptions) => convert(api, source, options),
  /** Resolves with the job once it is complete. */
  wait: (id: string, options?: WaitOptions) => waitFor(api, id, options),
  /** Resolves with the job once `savedAssetId` is set. It rejects with `UploadError` if the bucket refuses the file. */
  saveAndWait: (id: string, place: SavePlace, options?: CallOptions) => saveAndWait(api, id, place, options),
  catalog: api.plain('GET /api/conversions/catalog'),
  create: api.body('POST /api/conversions'),
  upload: api.body('PUT /api/conversions/{job_id}/upload'),
  start: api.plain('POST /api/conversions/{job_id}/start'),
  get: api.plain('GET /api/conversions/{job_id}'),
  download: api.plain('GET /api/conversions/{job_id}/download'),
  archive: api.body('POST /api/conversions/archive'),
  save: api.body('POST /api/conversions/{job_id}/save'),
  cancel: api.plain('DELETE /api/conversions/{job_id}'),
  recent: api.query('GET /api/conversions/recent'),
  sources: api.query('GET /api/conversions/sources'),
});
