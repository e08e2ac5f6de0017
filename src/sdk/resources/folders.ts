import type { Api } from '../api.js';
import type { CallOptions } from '../routes.js';

export const folders = (api: Api) => ({
  create: api.query('POST /api/assets/{bucket_id}/folders'),
  rename: api.query('POST /api/assets/{bucket_id}/folders/rename'),
  move: api.query('POST /api/assets/{bucket_id}/folders/move'),
  copy: api.query('POST /api/assets/{bucket_id}/folders/copy'),
  delete: api.query('DELETE /api/assets/{bucket_id}/folders'),
  /** A value that changes whenever what is directly in the folder does. */
  async revision(bucketId: string, prefix = '', options?: CallOptions): Promise<string> {
    const params = { bucket_id: bucketId };
    const query = { prefix, rev_only: true };
    return (await api.request('GET /api/assets/{bucket_id}/objects', { params, query, ...options })).revision;
  },
});
