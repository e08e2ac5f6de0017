import { expect, test } from 'vitest';
import { collectingWorkspace } from '../support/collections.js';
import { useServer } from '../support/index.js';

const server = useServer();
const missing = [404, 'Revision not found'];

/** A file whose first revision is a draft and whose second is current. */
async function revisedFile(bucketOptions, workspace = server.workspace) {
  const bucket = await workspace.addBucket(bucketOptions);
  await workspace.put(bucket, 'offer.txt', 'draft');
  return { bucket, ...(await workspace.put(bucket, 'offer.txt', 'final')) };
}

const sign = (assetId, query) => server.workspace.api.ok('POST', `/api/assets/${assetId}/signed-url`, { query });

async function open(url) {
  const answer = await fetch(url);
  return answer.ok ? answer.text() : [answer.status, (await answer.json()).message];
}

const cachingOf = async (url) => (await fetch(url, { method: 'HEAD' })).headers.get('cache-control');

test('a current_only token follows the current revision and opens no other', async () => {
  const { bucket, assetId, url } = await revisedFile({ isPrivate: true });
  const [plain, strict] = [await sign(assetId), await sign(assetId, { current_only: true })];
  const ofBucket = await sign(bucket, { current_only: true });
  expect([plain.currentOnly, strict.currentOnly]).toEqual([false, true]);
  expect(await open(`${url}?v=1&token=${plain.token}`)).toBe('draft');
  for (const { token } of [strict, ofBucket]) {
    const answers = await Promise.all(['', '&v=2', '&v=1', '&v=9'].map((v) => open(`${url}?token=${token}${v}`)));
    expect(answers).toEqual(['final', 'final', missing, missing]);
  }

  await server.workspace.api.ok('POST', `/api/assets/${assetId}/versions/1/promote`);
  expect(await open(`${url}?v=1&token=${strict.token}`)).toBe('draft');
  expect(await open(`${url}?v=2&token=${strict.token}`)).toEqual(missing);
  const query = { revision: 1, current_only: true };
  expect((await server.workspace.api.post(`/api/assets/${assetId}/signed-url`, { query })).status).toBe(422);
});

test('hide_history closes every form of a warm link to an earlier revision, until it is turned off', async () => {
  const { bucket, assetId, url } = await revisedFile({ slug: 'offers', settings: { path_delivery: true } });
  const setHidden = (hide_history) =>
    server.workspace.api.ok('POST', `/api/assets/${bucket}/settings`, { body: { hide_history } });
  const { token } = await sign(assetId);
  const drafts = [
    `${url}?v=1`,
    `${url}/a.txt?v=01`,
    `${server.deliveryUrl}/b/offers/offer.txt?v=1`,
    `${url}?v=1&token=${token}`,
  ];
  for (const draft of drafts) expect(await open(draft)).toBe('draft');

  await setHidden(true);
  for (const link of [...drafts, `${url}?v=1&showcase`, `${url}?v=1&w=10`, `${url}?v=9`]) {
    expect(await open(link)).toEqual(missing);
  }
  expect(await open(`${url}?v=2`)).toBe('final');
  // Kept for a year, it would outlast its time as the current revision.
  expect(await cachingOf(`${url}?v=2`)).toBe(await cachingOf(url));
  await server.workspace.put(bucket, 'offer.txt', 'amended');
  expect(await open(`${url}?v=2`)).toEqual(missing);

  await setHidden(false);
  expect(await open(`${url}?v=1`)).toBe('draft');
});

test.each([true, false])(
  'a grant for a hidden revision opens it, and is never cached (private: %s)',
  async (isPrivate) => {
    const { assetId, url } = await revisedFile({ isPrivate, settings: { hide_history: true } });
    const pinned = await sign(assetId, { revision: 1 });
    const link = `${url}?v=1&token=${pinned.token}`;
    const refusal = isPrivate ? [403, 'Forbidden'] : missing;
    expect(await open(link)).toBe('draft');
    expect(await cachingOf(link)).toContain('no-store');
    expect(await open(`${url}?v=1`)).toEqual(refusal);
    expect(await open(`${url}?v=1&token=${(await sign(assetId)).token}`)).toEqual(missing);
    await server.workspace.api.ok('DELETE', `/api/assets/${assetId}/signed-urls/${pinned.id}`);
    expect(await open(link)).toEqual(refusal);
  },
);

test("members' previews and a collection's pin still open a hidden revision", async () => {
  const workspace = await collectingWorkspace(server);
  const { bucket, assetId } = await revisedFile({ settings: { hide_history: true } }, workspace);
  const preview = await workspace.api.ok('GET', `/api/assets/object/${assetId}/preview`, { query: { v: 1 } });
  expect(await open(preview.url)).toBe('draft');

  const collection = await workspace.addCollection();
  const item = await collection.add('offer.txt', 'amended', { bucket, version: 1 });
  expect(await open(item.download)).toBe('draft');
});
