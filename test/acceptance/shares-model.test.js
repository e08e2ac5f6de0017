import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useServer } from '../support/index.js';
import { addShare, zipAt } from '../support/shares.js';

const server = useServer();
const folders = ['a/', 'a/b/', 'a-two/', 'b/'];
const steps = fc.record({
  kind: fc.constantFrom(
    ...['put', 'put', 'put', 'move', 'move', 'copy', 'trash', 'shareFile', 'shareFolder', 'shareFolder'],
    ...['moveFolder', 'moveFolder', 'deleteFolder', 'revoke'],
  ),
  pick: fc.nat(99),
  bucket: fc.nat(1),
  folder: fc.constantFrom(...folders),
  to: fc.constantFrom('', ...folders),
  name: fc.constantFrom('x', 'y'),
});

/** Does each step on the server and on plain lists. Bucket 0 is private and bucket 1 public. */
class Model {
  /** `{id, bucket, key, text, isClosed}`; `key` is null in the trash, and `isClosed` is the file's own setting. */
  files = [];
  /** `{file}` or `{bucket, path}`, with `remote` and `isOver`. */
  shares = [];
  /** Folders that stay while empty, as `{bucket, path}`. */
  marks = [];

  constructor(space, buckets) {
    Object.assign(this, { space, buckets });
  }

  at = (bucket, key) => this.files.find((file) => file.bucket === bucket && file.key === key);
  under = (bucket, path) => this.files.filter((file) => file.bucket === bucket && file.key?.startsWith(path));
  within = (list, bucket, path) => list.filter((item) => item.bucket === bucket && item.path?.startsWith(path));
  exists = (bucket, path) => this.under(bucket, path).length + this.within(this.marks, bucket, path).length > 0;
  someFile = (pick) => this.files.filter(({ key }) => key).at(pick % (this.files.filter(({ key }) => key).length || 1));
  carried = (file, bucket) => ({ bucket, isClosed: file.isClosed || (file.bucket === 0 && bucket === 1) });

  async call(method, path, options, status) {
    expect((await this.space.api.request(method, `/api/assets/${path}`, options)).status).toBe(status);
  }

  async put({ bucket, folder, name }, text) {
    const { assetId: id } = await this.space.put(this.buckets[bucket], folder + name, text);
    const file = this.at(bucket, folder + name);
    if (file) file.text = text;
    else this.files.push({ id, bucket, key: folder + name, text, isClosed: false });
  }

  async move({ pick, bucket, to, name }) {
    const file = this.someFile(pick);
    if (!file) return;
    const isTaken = (this.at(bucket, to + name) ?? file) !== file;
    const body = { bucketId: this.buckets[bucket], key: to + name };
    await this.call('PATCH', `object/${file.id}`, { body }, isTaken ? 409 : 200);
    if (!isTaken) Object.assign(file, this.carried(file, bucket), { key: body.key });
  }

  async copy({ pick, bucket, to, name }) {
    const file = this.someFile(pick);
    if (!file || this.at(bucket, to + name)) return;
    const body = { bucketId: this.buckets[bucket], key: to + name };
    const { objectAssetId: id } = await this.space.api.ok('POST', `/api/assets/object/${file.id}/copy`, { body });
    this.files.push({ ...file, ...this.carried(file, bucket), id, key: body.key });
  }

  async trash({ pick }) {
    const file = this.someFile(pick);
    if (!file) return;
    await this.call('DELETE', `object/${file.id}`, {}, 200);
    file.key = null;
  }

  async shareFile({ pick }) {
    const file = this.someFile(pick);
    if (file) this.shares.push({ file, remote: await addShare(this.space, { assetId: file.id }) });
  }

  async shareFolder({ bucket, folder: path }) {
    if (!this.exists(bucket, path)) return;
    this.marks.push({ bucket, path });
    this.shares.push({ bucket, path, remote: await addShare(this.space, { bucketId: this.buckets[bucket], path }) });
  }

  async revoke({ pick }) {
    const share = this.shares[pick % (this.shares.length || 1)];
    await share?.remote.revoke();
    if (share) share.isOver = true;
  }

  async moveFolder({ pick, bucket: from, folder, to }) {
    const bucket = pick % 2;
    if (!this.exists(from, folder) || (bucket === from && to.startsWith(folder))) return;
    const rebase = (path) => to + path.slice(folder.length);
    const moving = this.under(from, folder);
    const displaced = moving
      .flatMap(({ key }) => this.at(bucket, rebase(key)) ?? [])
      .filter((file) => !moving.includes(file));
    const isRefused = bucket !== from && displaced.length > 0;
    const query = { from_path: folder, to_path: to || '/', to_bucket_id: this.buckets[bucket] };
    await this.call('POST', `${this.buckets[from]}/folders/move`, { query }, isRefused ? 409 : 200);
    if (isRefused) return;
    for (const share of this.within(this.shares, from, folder)) {
      const path = rebase(share.path);
      Object.assign(share, { bucket, path, isOver: share.isOver || path === '' || this.exists(bucket, path) });
    }
    for (const mark of this.within(this.marks, from, folder)) Object.assign(mark, { bucket, path: rebase(mark.path) });
    for (const file of displaced) file.key = null;
    for (const file of moving) Object.assign(file, this.carried(file, bucket), { key: rebase(file.key) });
  }

  async deleteFolder({ bucket, folder: path }) {
    await this.call('DELETE', `${this.buckets[bucket]}/folders`, { query: { path } }, 200);
    for (const file of this.under(bucket, path)) file.key = null;
    for (const share of this.within(this.shares, bucket, path)) share.isOver = true;
    for (const mark of this.within(this.marks, bucket, path)) mark.path = undefined;
  }

  async checkLink({ id, bucket, key, text, isClosed }) {
    const response = await fetch(this.space.linkTo(id));
    const body = await response.text();
    expect(response.ok && body, `the link of ${key}`).toBe(key !== null && bucket === 1 && !isClosed && text);
  }

  async checkShare({ file, bucket, path, isOver, remote }, someFile) {
    if (isOver || file?.key === null) return expect(await remote.text(), `the share of ${path ?? file.key}`).toBe(410);
    if (file) return expect(await remote.text()).toBe(file.text);
    const inside = this.under(bucket, path);
    if (someFile) expect(await remote.text(someFile.id)).toBe(inside.includes(someFile) ? someFile.text : 404);
    const { status, body } = await remote.take();
    const all = Object.fromEntries(inside.map(({ key, text }) => [key.slice(path.length), text]));
    expect(status === 409 ? {} : await zipAt(body.url), `the share of ${path}`).toEqual(all);
  }
}

test.each([1, 2])(
  'links and shares answer as a simple model says through moves, copies and deletes (seed %i)',
  async (seed) => {
    const space = await server.addWorkspace();
    const model = new Model(space, [await space.addBucket({ isPrivate: true }), await space.addBucket()]);
    for (const [index, step] of fc.sample(steps, { seed, numRuns: Number(process.env.MODEL_STEPS ?? 45) }).entries()) {
      await model[step.kind](step, `text ${index}`);
      const someFile = model.someFile(step.pick);
      await Promise.all([
        ...model.files.map((file) => model.checkLink(file)),
        ...model.shares.map((share) => model.checkShare(share, someFile)),
      ]);
    }
    expect(model.shares.length).toBeGreaterThan(1);
  },
);
