/** A new bucket, and the calls that tests make on imports into it. */
export async function importsInto(workspace, bucket) {
  const { api, server } = workspace;
  const bucketId = await workspace.addBucket(bucket);
  const read = ({ id }) => api.ok('GET', `/api/imports/${id}`);
  const start = (source, options) => api.ok('POST', '/api/imports', { body: { bucketId, source, ...options } });
  const settled = async (run) => {
    await server.settle();
    return read(run);
  };
  return {
    bucketId,
    read,
    start,
    run: async (source, options) => settled(await start(source, options)),
    retry: async ({ id }, source) => settled(await api.ok('POST', `/api/imports/${id}/retry`, { body: { source } })),
    files: async ({ id }, query) =>
      (await api.ok('GET', `/api/imports/${id}/files`, { query: { limit: 1000, ...query } })).items,
    map: ({ id }, query) => api.ok('GET', `/api/imports/${id}/map`, { query }),
    stat: (assetId) => api.ok('GET', `/api/assets/object/${assetId}/stat`),
    trash: (key) => api.ok('DELETE', `/api/assets/${bucketId}/objects`, { query: { key, trash: true } }),
  };
}

/** An import's status, and those of its counts that are not zero. */
export const summary = ({ status, counts: { total, ...counts } }) => ({
  status,
  ...Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0)),
});
