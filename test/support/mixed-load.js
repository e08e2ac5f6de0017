import { createHash } from 'node:crypto';
import { bytesOf, KiB, MiB, noise, picture, sha256 } from './files.js';
import { connect, contentOf, outcomeOf, uploadParts } from './s3.js';
import { putBytes } from './workspace.js';

const Bucket = 'mixed';
const sizes = [2 * KiB, 2 * KiB, 40 * KiB, 40 * KiB, 300 * KiB, 1200 * KiB];
const absent = '404 NoSuchKey';

/** Whole numbers below a bound, the same ones for the same seed. */
export function seededRandom(seed) {
  let drawn = 0;
  return (bound) => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() % bound;
}

async function succeeded(request) {
  const response = await request;
  const bytes = await bytesOf(response);
  if (!response.ok) throw new Error(`${new URL(response.url).pathname} gave ${response.status}: ${bytes}`);
  return bytes;
}

/** Uploads by every way in, changes and reads, with a record of all that the server acknowledged. */
export class MixedLoad {
  acknowledged = 0;
  #offered = new Set();
  /** Revisions, each as `{url, hash}`. */
  #links = [];
  /** What each key may hold. A change that was never answered leaves two possibilities. */
  #keys = new Map();
  #batches = [];
  #names = 0;

  static async open(server, seed) {
    const bucketId = await server.workspace.addBucket({ name: Bucket, slug: Bucket });
    const { s3 } = await connect(server);
    // The SDK would follow the Date header, which stays real when a test moves the server's clock.
    Object.defineProperty(s3.config, 'systemClockOffset', { get: () => server.now() - Date.now(), set() {} });
    const { workspace } = server;
    return Object.assign(new MixedLoad(), { server, workspace, bucketId, s3, seed, random: seededRandom(seed) });
  }

  /** One piece of work, chosen by the seed. It rejects at the first request that fails. */
  async step() {
    const usual = [this.#replace, this.#batch, this.#tus, this.#put, this.#rename, this.#remove];
    const choices = [...usual, ...usual, ...Array(8).fill(this.#read), this.#list, this.#transform, this.#multipart];
    await choices[this.random(choices.length)].call(this);
  }

  /** Works until a request fails, and resolves with that failure. */
  async untilFailure() {
    try {
      for (;;) await this.step();
    } catch (error) {
      return error;
    }
  }

  /** Whatever was acknowledged and is not there, and any revision that is not a whole file, in words. */
  async losses() {
    const losses = [];
    const compare = (what, found, allowed) => allowed.includes(found) || losses.push(`${what} holds ${found}`);
    const hashAt = (url) => succeeded(fetch(url)).then(sha256, String);
    for (const { url, hash } of this.#links) compare(url, await hashAt(url), [hash]);
    for (const [Key, allowed] of this.#keys) {
      const call = this.s3.getObject({ Bucket, Key });
      compare(Key, await contentOf(call).then(sha256, () => outcomeOf(call)), allowed);
    }
    for (const { id, hash } of this.#batches) {
      const [{ status, objectAssetId }] = (await this.workspace.api.ok('GET', `/api/upload-batches/${id}`)).files;
      compare(`batch ${id}`, status === 'ready' ? await hashAt(this.workspace.linkTo(objectAssetId)) : status, [hash]);
    }
    const files = `select id from files where bucket_id = '${this.bucketId}'`;
    for (const revision of await this.server.sql(`select id, sha256 from revisions where file_id in (${files})`)) {
      if (!this.#offered.has(revision.sha256)) losses.push(`revision ${revision.id} was never sent`);
    }
    return losses;
  }

  #offer(bytes) {
    const file = { bytes, hash: sha256(bytes), key: `${this.#names++}.bin` };
    this.#offered.add(file.hash);
    return file;
  }

  #newFile(size = sizes[this.random(sizes.length)]) {
    return this.#offer(noise(size, `${this.seed} ${this.#names}`));
  }

  async #replace({ bytes, hash } = this.#newFile(), key = `replaced/${this.random(8)}.bin`) {
    const { url, version } = await this.workspace.put(this.bucketId, key, bytes);
    this.#links.push({ url: `${url}?v=${version}`, hash });
    this.acknowledged++;
    return url;
  }

  async #batch(send = ({ uploadUrl }, bytes) => succeeded(putBytes(uploadUrl, bytes))) {
    const { bytes, hash, key } = this.#newFile();
    const body = { bucketId: this.bucketId, files: [{ filename: key, size: bytes.length }] };
    const { id, files } = await this.workspace.api.ok('POST', '/api/upload-batches', { body });
    await send(files[0], bytes);
    await this.workspace.api.ok('POST', `/api/upload-sessions/${files[0].id}/complete`);
    this.#batches.push({ id, hash });
    this.acknowledged++;
  }

  #tus() {
    return this.#batch(async ({ tusUrl }, bytes) => {
      const headers = { 'Tus-Resumable': '1.0.0', 'Content-Type': 'application/offset+octet-stream' };
      for (const offset of [0, bytes.length / 2]) {
        const body = bytes.subarray(offset, offset + bytes.length / 2);
        await succeeded(fetch(tusUrl, { method: 'PATCH', body, headers: { ...headers, 'Upload-Offset': offset } }));
      }
    });
  }

  /** `outcomes` says what each key holds once `send` is answered. */
  async #change(outcomes, send) {
    const entries = Object.entries(outcomes);
    for (const [key, outcome] of entries) this.#keys.set(key, [...(this.#keys.get(key) ?? [absent]), outcome]);
    await send();
    for (const [key, outcome] of entries) this.#keys.set(key, [outcome]);
    this.acknowledged++;
  }

  async #put() {
    const file = this.#newFile();
    await this.#change({ [file.key]: file.hash }, () => this.s3.putObject({ Bucket, Key: file.key, Body: file.bytes }));
    return file;
  }

  async #multipart() {
    const { bytes, hash, key } = this.#newFile(5 * MiB + KiB);
    const upload = await uploadParts(this.s3, { Bucket, Key: key }, [bytes.subarray(0, -KiB), bytes.subarray(-KiB)]);
    await this.#change({ [key]: hash }, () => this.s3.completeMultipartUpload(upload));
  }

  async #rename() {
    const file = this.#newFile();
    const query = { from_key: file.key, to_key: `renamed/${file.key}` };
    await this.#replace(file, file.key);
    this.#keys.set(file.key, [file.hash]);
    await this.#change({ [query.from_key]: absent, [query.to_key]: file.hash }, () =>
      this.workspace.api.ok('POST', `/api/assets/${this.bucketId}/objects/rename`, { query }),
    );
  }

  async #remove() {
    const { key } = await this.#put();
    await this.#change({ [key]: absent }, () =>
      this.workspace.api.ok('DELETE', `/api/assets/${this.bucketId}/objects`, { query: { key } }),
    );
  }

  async #read() {
    if (this.#links.length === 0) return;
    const { url, hash } = this.#links[this.random(this.#links.length)];
    if (sha256(await succeeded(fetch(url))) !== hash) throw new Error(`${url} gave other bytes`);
  }

  async #list() {
    await this.workspace.api.ok('GET', `/api/assets/${this.bucketId}/objects`, { query: { limit: 50 } });
  }

  async #transform() {
    const file = this.#offer(await picture({ width: 600 + this.random(200), height: 400 }));
    await succeeded(fetch(`${await this.#replace(file, `pictures/${this.#names}.png`)}?w=256`));
  }
}
