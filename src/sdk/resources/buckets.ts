import type { Api } from '../api.js';
import { paginate } from '../paging.js';
import type { CallOptions } from '../routes.js';

export function buckets(api: Api) {
  const list = api.query('GET /api/assets/');
  const limit = 100;
  return {
    list,
    /** Every bucket, newest first, read a page at a time. */
    iterate: (options?: CallOptions) => paginate((cursor) => list({ limit, cursor }, options), limit),
    create: api.body('POST /api/assets/'),
    get: api.plain('GET /api/assets/{bucket_id}'),
    setPrivacy: api.query('POST /api/assets/{bucket_id}/privacy'),
    updateSettings: api.body('POST /api/assets/{bucket_id}/settings'),
    setSlug: api.body('POST /api/assets/{bucket_id}/slug'),
    getS3: api.plain('GET /api/assets/{bucket_id}/s3'),
    listOpenOnS3: api.plain('GET /api/s3-public-buckets'),
    closeOnS3: api.plain('POST /api/assets/{bucket_id}/s3/close'),
    delete: api.plain('DELETE /api/assets/{bucket_id}'),
  };
}
