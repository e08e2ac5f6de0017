import { uploadParts } from '../s3.js';
import { completeSession } from '../sessions.js';
import { putBytes } from '../workspace.js';

async function throughTus({ api, bucket }, key, bytes) {
  const [path, filename] = key.split('/');
  const body = { bucketId: bucket, files: [{ path, filename, size: bytes.length }] };
  const { id, files } = await api.ok('POST', '/api/upload-batches', { body });
  const headers = { 'Tus-Resumable': '1.0.0', 'Upload-Offset': '0', 'Content-Type': 'application/offset+octet-stream' };
  await fetch(files[0].tusUrl, { method: 'PATCH', headers, body: bytes });
  await api.ok('POST', `/api/upload-batches/${id}/complete`);
  for (;;) {
    const [session] = (await api.ok('GET', `/api/upload-batches/${id}`)).files;
    if (session.status !== 'committing') return;
  }
}

async function approveRequest({ api, server }, assetId, bytes) {
  const request = await api.ok('POST', `/api/assets/${assetId}/replacement-requests`, { body: {} });
  const link = `/api/replacement-requests/${request.token}`;
  const { uploadUrl, tempKey } = await server.anonymous.ok('POST', `${link}/upload`, { body: { size: bytes.length } });
  await putBytes(uploadUrl, bytes);
  await server.anonymous.ok('POST', `${link}/submit`, { body: { tempKey, filename: 'new.png' } });
  await api.ok('POST', `/api/assets/${assetId}/replacement-requests/${request.id}/approve`, { body: {} });
}

/** Each resolves once its bytes are committed. The first scan of the bytes is the one before that commit. */
export const byKey = {
  session: async ({ api, bucket }, key, bytes) => (await completeSession(api, bucket, key, bytes)).ended(),
  tus: throughTus,
  replace: ({ space, bucket }, key, bytes) => space.put(bucket, key, bytes),
  put: ({ s3, slug }, Key, Body) => s3.putObject({ Bucket: slug, Key, Body }),
  multipart: async ({ s3, slug }, Key, Body) =>
    s3.completeMultipartUpload(await uploadParts(s3, { Bucket: slug, Key }, [Body])),
};

/** For a key that has a file. */
export const toFile = {
  async commit({ api, space, bucket }, _key, bytes, assetId) {
    await api.ok('POST', `/api/assets/${assetId}/commit`, {
      query: { upload_temp_key: await space.stage(bucket, bytes) },
    });
  },
  approval: (run, _key, bytes, assetId) => approveRequest(run, assetId, bytes),
  async copy({ s3, slug, sourceSlug }, Key, Body) {
    await s3.putObject({ Bucket: sourceSlug, Key: 'source.png', Body });
    await s3.copyObject({ Bucket: slug, Key, CopySource: `${sourceSlug}/source.png` });
  },
};
