import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useServer } from '../support/index.js';
import { bucketFor, connect, outcomeOf, shownAt } from '../support/s3.js';

const server = useServer();
const keys = ['a', 'b', 'd/c'];

/**
 * The model is a stack of versions for each key, newest first. An entry is `{text, assetId}`, or a delete marker, which
 * has no text and knows whether a write over it revives the file.
 */
class Scene {
  logs = new Map(keys.map((key) => [key, []]));
  assetIds = new Set();
  /** By key, the asset id that a write there would revive. */
  revivable = new Map();
  /** By asset id, the key at which each file is or was last. */
  homes = new Map();
  writes = 0;

  constructor(s3, bucket) {
    Object.assign(this, { s3, bucket, api: (...request) => server.workspace.owner.ok(...request) });
  }

  current = (key) => (this.logs.get(key)[0]?.text ? this.logs.get(key)[0] : undefined);
  push = (key, entry) => this.logs.get(key).unshift(entry);
  isLive = (assetId) => keys.some((key) => this.current(key)?.assetId === assetId);

  settle(key, assetId) {
    this.assetIds.add(assetId);
    this.homes.set(assetId, key);
    for (const [name, id] of this.revivable) if (id === assetId) this.revivable.delete(name);
  }

  async write(key, send) {
    const text = `text ${++this.writes}`;
    await send(text);
    const assetId = await this.bucket.idOf(key);
    const expected = this.current(key)?.assetId ?? this.revivable.get(key);
    if (expected) expect(assetId).toBe(expected);
    else expect(this.assetIds).not.toContain(assetId);
    this.push(key, { text, assetId });
    this.settle(key, assetId);
  }

  trashed(key, assetId, isPlain) {
    if (isPlain) this.revivable.set(key, assetId);
    else this.revivable.delete(key);
  }

  mark(key, isPlain) {
    const present = this.current(key);
    if (present) this.trashed(key, present.assetId, isPlain);
    this.push(key, { isPlain: present ? isPlain : this.logs.get(key)[0]?.isPlain });
  }

  holds = (assetId) => [...this.logs.values()].flat().some((entry) => entry.assetId === assetId);
}

const steps = {
  put: (scene, key) => scene.write(key, (Body) => scene.bucket.put(key, { Body })),
  upload: (scene, key) => scene.write(key, (text) => server.workspace.put(scene.bucket.id, key, text)),
  async delete(scene, key) {
    await scene.bucket.remove(key);
    scene.mark(key, true);
  },
  async trash(scene, key) {
    if (!scene.current(key)) return;
    await scene.api('DELETE', `/api/assets/object/${scene.current(key).assetId}`);
    scene.mark(key, false);
  },
  async restore(scene, key) {
    const { items } = await scene.api('GET', '/api/trash', { query: { bucket_id: scene.bucket.id } });
    if (scene.current(key) || items.length === 0) return;
    const { assetId } = items.toSorted(
      (a, b) => [...scene.assetIds].indexOf(a.assetId) - [...scene.assetIds].indexOf(b.assetId),
    )[0];
    await scene.api('POST', `/api/trash/${assetId}/restore`, { query: { to_key: key } });
    scene.push(key, { text: await shownAt(server.workspace.linkTo(assetId)), assetId });
    scene.settle(key, assetId);
  },
  async rename(scene, key, choice) {
    const free = keys.filter((name) => !scene.current(name));
    const to_key = free[choice % free.length];
    const moving = scene.current(key);
    if (!moving || !to_key) return;
    await scene.bucket.post('objects/rename', { query: { from_key: key, to_key } });
    scene.push(key, { isPlain: false });
    scene.push(to_key, { text: moving.text, assetId: moving.assetId });
    scene.settle(to_key, moving.assetId);
  },
  async rollback(scene, key, choice) {
    const { assetId } = scene.current(key) ?? {};
    if (!assetId) return;
    const revisions = await server.sql(`select number from revisions join files on files.id = file_id
      where file_id = '${assetId}' and number <> current_number order by number`);
    if (revisions.length === 0) return;
    const { number } = revisions[choice % revisions.length];
    const older = await shownAt(`${server.workspace.linkTo(assetId)}?v=${number}`);
    await scene.api('POST', `/api/assets/${assetId}/versions/${number}/promote`);
    scene.push(key, { text: older, assetId });
  },
  async erase(scene, key, choice) {
    const log = scene.logs.get(key);
    if (log.length === 0) return;
    const index = choice % 2 === 0 ? 0 : choice % log.length;
    const before = scene.current(key);
    await scene.bucket.remove(key, log.splice(index, 1)[0].versionId);
    const after = scene.current(key);
    if (before && before.assetId !== after?.assetId && scene.holds(before.assetId))
      scene.trashed(key, before.assetId, log[0]?.isPlain);
    if (after && index === 0) {
      // A version whose file has moved to another key comes back as a new file.
      if (scene.homes.get(after.assetId) !== key) after.assetId = await scene.bucket.idOf(key);
      scene.settle(key, after.assetId);
    }
    for (const [name, id] of scene.revivable) if (!scene.holds(id)) scene.revivable.delete(name);
  },
};

async function expectAgreement(scene) {
  const { s3, bucket, logs } = scene;
  const { Versions = [], DeleteMarkers = [] } = await s3.listObjectVersions({ Bucket: bucket.Bucket });
  for (const [key, log] of logs) {
    const listed = [...Versions, ...DeleteMarkers].filter(({ Key }) => Key === key);
    const latest = listed.find(({ IsLatest }) => IsLatest);
    if (log[0]) log[0].versionId ??= latest.VersionId;
    expect(latest?.VersionId).toBe(log[0]?.versionId);
    expect(Versions.filter(({ Key }) => Key === key).map(({ VersionId }) => VersionId)).toEqual(
      log.filter(({ text }) => text).map(({ versionId }) => versionId),
    );
    expect(listed).toHaveLength(log.length);
    const current = scene.current(key);
    if (current)
      expect([await bucket.text(key), await shownAt(server.workspace.linkTo(current.assetId))]).toEqual([
        current.text,
        current.text,
      ]);
    else expect(await outcomeOf(bucket.text(key))).toBe('404 NoSuchKey');
  }
  expect(await bucket.keys()).toEqual(keys.filter(scene.current));
  const hidden = [...scene.assetIds].filter((assetId) => !scene.isLive(assetId));
  expect(await Promise.all(hidden.map((assetId) => shownAt(server.workspace.linkTo(assetId))))).toEqual(
    hidden.map(() => 404),
  );
}

test('S3 and the links agree with a model of a versioned bucket, whatever changes it', {
  // With two nodes, the links are read a second after each step.
  timeout: 600_000,
}, async () => {
  const { s3 } = await connect(server);
  const taken = new Set();
  const step = fc.tuple(
    fc.constantFrom(...Object.keys(steps), 'put', 'erase', 'erase'),
    fc.constantFrom(...keys),
    fc.nat(11),
  );
  const numRuns = Number(process.env.TEST_MODEL_RUNS ?? 3);
  for (const script of fc.sample(fc.array(step, { minLength: 50, maxLength: 50 }), { seed: 19, numRuns })) {
    const scene = new Scene(s3, await bucketFor(server, s3, { versioned: true, settings: { keep_revisions: 1 } }));
    for (const [index, [name, key, choice]] of script.entries()) {
      try {
        const before = scene.logs.get(key).length;
        await steps[name](scene, key, choice);
        if (scene.logs.get(key).length !== before) taken.add(name);
        await expectAgreement(scene);
      } catch (error) {
        error.message += `\nafter: ${script.slice(0, index + 1).join(' | ')}`;
        throw error;
      }
    }
    for (const [key, log] of scene.logs) {
      for (const { text, versionId } of log) if (text) expect(await scene.bucket.text(key, versionId)).toBe(text);
    }
  }
  // A step that does not apply is skipped, and the seed must not skip every one of a kind.
  expect([...taken].sort()).toEqual(Object.keys(steps).sort());
});
