import { KiB, noise } from '../../test/support/files.js';
import { rawRequest } from '../../test/support/raw-request.js';
import { presignerFor, s3KeyOf } from './presign.js';

export const smallFile = noise(20 * KiB);

/** Uploads `count` small files to a new bucket. Resolves with its id and the paths of their links, by key. */
export async function addLibrary(server, slug, count, { isPrivate = false } = {}) {
  const bucket = await server.workspace.addBucket({ slug, isPrivate });
  const presign = presignerFor(await s3KeyOf(server), slug);
  let next = 0;
  const upload = async () => {
    while (next < count) {
      const { status, text } = await rawRequest(presign('PUT', `/${next++}.bin`), { method: 'PUT', body: smallFile });
      if (status !== 200) throw new Error(`An upload gave ${status}: ${text}`);
    }
  };
  await Promise.all(Array.from({ length: 32 }, upload));
  await server.settle();
  const files = await server.sql(`select id from files where bucket_id = '${bucket}' order by key`);
  return { bucket, paths: files.map(({ id }) => `/a/${id}`) };
}
