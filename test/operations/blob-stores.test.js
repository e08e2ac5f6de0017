import { randomUUID } from 'node:crypto';
import { mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BlobMissingError, DiskStore, openStore } from '../../dist/server/platform/blobs/index.js';
import { describeWith, KiB, MiB, noise, sha256 } from '../support/index.js';
import { startRelay } from '../support/relay.js';
import { startSeaweed } from '../support/seaweed.js';

const scratch = await mkdtemp(join(tmpdir(), 'holdfast-stores-'));
afterAll(() => rm(scratch, { recursive: true }));

function* inPieces(bytes, length = 70_001) {
  for (let start = 0; start < bytes.length; start += length) yield bytes.subarray(start, start + length);
}

async function stored(store, bytes) {
  const id = randomUUID();
  await store.write(id, inPieces(bytes));
  return id;
}

async function read(store, id, start, end) {
  const chunks = [];
  await store.read(id, { start, end }, async (chunk) => void chunks.push(Buffer.from(chunk)));
  return Buffer.concat(chunks);
}

async function idsIn(store) {
  const ids = [];
  for await (const id of store.list()) ids.push(id);
  return ids.sort();
}

function behavesAsAStore(open) {
  test.each([1, 64 * KiB, 64 * KiB + 1, 8 * MiB, 17 * MiB + 3])(
    'gives back %i bytes, whole and in ranges',
    async (size) => {
      const store = await open();
      const bytes = noise(size, size);
      const id = await stored(store, bytes);
      const ranges = [
        [0, size - 1],
        [size - 1, size - 1],
        [0, 0],
        [4 * MiB - 1, 4 * MiB],
        [5, 8 * MiB + 5],
      ];
      for (const [start, end] of ranges.filter((range) => range[1] < size)) {
        expect(sha256(await read(store, id, start, end))).toBe(sha256(bytes.subarray(start, end + 1)));
      }
      await expect(read(store, id, 0, size)).rejects.toThrow(BlobMissingError);
    },
  );

  test('lists what it holds, empty blobs too, and forgets what is deleted', async () => {
    const store = await open();
    const empty = await stored(store, noise(0));
    const kept = await stored(store, noise(9));
    const deleted = await stored(store, noise(9));
    await read(store, deleted, 0, 8);
    await store.delete(deleted);
    await store.delete(deleted);
    expect(await idsIn(store)).toEqual([empty, kept].sort());
    await expect(read(store, deleted, 0, 0)).rejects.toThrow(BlobMissingError);
  });

  test('passes on the failure of a source or a sink unchanged', async () => {
    const store = await open();
    const failure = new Error('given up');
    const id = randomUUID();
    function* breaking() {
      yield* inPieces(noise(9 * MiB));
      throw failure;
    }
    await expect(store.write(id, breaking())).rejects.toBe(failure);
    await store.delete(id, true);
    expect(await idsIn(store)).toEqual([]);
    await expect(
      store.read(await stored(store, noise(9)), { start: 0, end: 8 }, () => Promise.reject(failure)),
    ).rejects.toBe(failure);
  });

  test('remembers its owner, who is not a blob', async () => {
    const store = await open();
    expect(await store.readOwner()).toBeNull();
    await store.writeOwner('first');
    await store.writeOwner('second');
    expect([await store.readOwner(), await idsIn(store)]).toEqual(['second', []]);
  });
}

describe('the disk store', () => behavesAsAStore(() => DiskStore.open(join(scratch, randomUUID()))));

describe('the disk store that groups small blobs', () => {
  const newFolder = () => join(scratch, randomUUID());
  const namesIn = async (dataDir) => (await readdir(join(dataDir, 'blobs'))).sort();
  const rowFiles = ['small.db', 'small.db-shm', 'small.db-wal'];

  behavesAsAStore(() => openStore({ dataDir: newFolder() }));

  test('makes no file for them, and gives their space back', async () => {
    const dataDir = newFolder();
    const store = await openStore({ dataDir });
    const contents = Array.from({ length: 300 }, (_, index) => noise(20 * KiB, index));
    const ids = await Promise.all(contents.map((bytes) => stored(store, bytes)));
    expect(await namesIn(dataDir)).toEqual(rowFiles);
    const onDisk = async () =>
      Buffer.concat(
        await Promise.all(['small.db', 'small.db-wal'].map((name) => readFile(join(dataDir, 'blobs', name)))),
      );
    expect((await onDisk()).length).toBeGreaterThan(300 * 20 * KiB);

    await Promise.all(ids.slice(1).map((id) => store.delete(id)));
    await expect.poll(async () => (await onDisk()).length).toBeLessThan(200 * KiB);
    const left = await onDisk();
    expect(contents.filter((bytes) => left.includes(bytes.subarray(0, 32)))).toEqual([contents[0]]);
    expect(await read(store, ids[0], 0, 20 * KiB - 1)).toEqual(contents[0]);
  });

  test('keeps each whole when more arrive at once than one group holds', async () => {
    const store = await openStore({ dataDir: newFolder() });
    const contents = Array.from({ length: 200 }, (_, index) => noise(64 * KiB - index * 101, index));
    const ids = await Promise.all(contents.map((bytes) => stored(store, bytes)));
    const copies = await Promise.all(ids.map((id, index) => read(store, id, 0, contents[index].length - 1)));
    expect(copies.map(sha256)).toEqual(contents.map(sha256));
  });

  test('reads, lists and deletes the small files of an earlier release where they are', async () => {
    const dataDir = newFolder();
    const id = await stored(await DiskStore.open(join(dataDir, 'blobs')), noise(9));
    const store = await openStore({ dataDir });
    expect([await read(store, id, 0, 8), await idsIn(store)]).toEqual([noise(9), [id]]);
    await store.delete(id);
    expect(await idsIn(store)).toEqual([]);
  });

  test('is not used where several nodes may share the folder', async () => {
    const dataDir = newFolder();
    const id = await stored(await openStore({ dataDir, databaseUrl: 'postgres://shared' }), noise(9));
    expect(await namesIn(dataDir)).toEqual([id.slice(-2)]);
  });

  test('refuses writes while its folder is away', async () => {
    const dataDir = newFolder();
    const store = await openStore({ dataDir });
    const before = await stored(store, noise(9));
    await rename(dataDir, `${dataDir}-away`);
    await expect(stored(store, noise(9))).rejects.toMatchObject({ part: 'storage' });
    await rename(`${dataDir}-away`, dataDir);
    const after = await stored(store, noise(9));
    expect(await idsIn(store)).toEqual([before, after].sort());
  });

  test('says what to do about a file that is not a database', async () => {
    const dataDir = newFolder();
    await DiskStore.open(join(dataDir, 'blobs'));
    await writeFile(join(dataDir, 'blobs/small.db'), noise(32 * KiB));
    await expect(openStore({ dataDir })).rejects.toThrow(/small\.db: file is not a database.*verify --repair/);
  });
});

describeWith(['weed'], 'the S3 store', () => {
  let seaweed;
  let relay;
  beforeAll(async () => {
    seaweed = await startSeaweed();
    relay = await startRelay(seaweed.port);
  });
  afterAll(() => Promise.all([relay?.halt(), seaweed?.stop()]));

  function open({ cached, dataDir = join(scratch, randomUUID()) } = {}) {
    const { HOLDFAST_STORAGE_URL, ...credentials } = seaweed.settings(randomUUID(), `http://127.0.0.1:${relay.port}`);
    Object.assign(process.env, credentials);
    return openStore({ dataDir, storageUrl: HOLDFAST_STORAGE_URL, storageCacheBytes: 16 * MiB }, { cached });
  }

  describe('by itself', () => behavesAsAStore(open));
  describe('behind its cache', () => behavesAsAStore(() => open({ cached: true })));

  test('leaves no multipart upload behind', async () => {
    expect((await seaweed.s3.listMultipartUploads({ Bucket: 'store' })).Uploads ?? []).toEqual([]);
  });

  test('repeats a read that breaks off, and names an outage as such', async () => {
    const store = await open();
    const bytes = noise(6 * MiB);
    const id = await stored(store, bytes);
    relay.cutAfter = 5 * MiB;
    expect(sha256(await read(store, id, 0, bytes.length - 1))).toBe(sha256(bytes));
    expect(relay.cutAfter).toBe(Number.POSITIVE_INFINITY);
    relay.halt();
    await expect(read(store, id, 0, 0)).rejects.toMatchObject({ part: 'storage' });
    await relay.resume();
    expect(await read(store, id, 1, 1)).toEqual(bytes.subarray(1, 2));
  });

  test('serves a hot file from its cache, which stays within its budget', async () => {
    const dataDir = join(scratch, randomUUID());
    const store = await open({ cached: true, dataDir });
    const large = await stored(store, noise(30 * MiB));
    const hot = await stored(store, noise(5 * MiB));
    await read(store, large, 0, 30 * MiB - 1);
    await read(store, hot, 0, 5 * MiB - 1);
    const before = relay.bytesAnswered;
    await read(store, hot, 0, 5 * MiB - 1);
    expect(relay.bytesAnswered).toBe(before);
    const used = async () => {
      const entries = await readdir(dataDir, { recursive: true, withFileTypes: true });
      const sizes = await Promise.all(
        entries.filter((entry) => entry.isFile()).map((entry) => stat(join(entry.parentPath, entry.name))),
      );
      return sizes.reduce((sum, { size }) => sum + size, 0);
    };
    await expect.poll(used).toBeLessThanOrEqual(16 * MiB);
  });
});
