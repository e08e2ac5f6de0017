import { mkdir, readdir, readFile, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { Readable } from 'node:stream';
import { Upload } from '@aws-sdk/lib-storage';
import { beforeAll, expect, test } from 'vitest';
import { bytesOf, describeWith, MiB, noise, picture, sha256, useServer } from '../support/index.js';
import { bucketFor, connect, contentOf, md5, newBucket, shownAt } from '../support/s3.js';
import { s3Runner } from '../support/s3-runner.js';

const server = useServer();
const large = noise(9 * MiB);
let s3;
let key;
let source;
let expected;

beforeAll(async () => {
  ({ s3, key } = await connect(server));
  source = join(server.folder, 'source');
  const files = { 'large.bin': large, 'empty.txt': '', 'dir/logo.png': await picture() };
  for (const name of ['a b.txt', 'a+b.txt', 'a%20b.txt', 'é&测试.txt', 'dir/f', 'dir-2/f', 'dir.txt'])
    files[name] = name;
  for (const [name, bytes] of Object.entries(files)) {
    await mkdir(dirname(join(source, name)), { recursive: true });
    await writeFile(join(source, name), bytes);
  }
  expected = await hashesIn(source);
});

async function hashesIn(folder) {
  const entries = (await readdir(folder, { recursive: true, withFileTypes: true })).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    await Promise.all(paths.map(async (path) => [relative(folder, path), sha256(await readFile(path))])),
  );
}

const runner = (...args) => s3Runner(server, () => key, ...args);

const revisions = async () => (await server.sql('select id from revisions order by id')).map(({ id }) => id);
const keysIn = async (Bucket) => ((await s3.listObjectsV2({ Bucket })).Contents ?? []).map(({ Key }) => Key);

/** Runs a sync twice, and checks that the first brings every file and the second none. */
async function expectSettledSync(Bucket, sync) {
  await sync();
  expect((await keysIn(Bucket)).sort()).toEqual(Object.keys(expected).sort());
  const before = await revisions();
  await sync();
  expect(await revisions()).toEqual(before);
}

test('the JS SDK uploads a stream of unknown length in parts', async () => {
  const address = { Bucket: await newBucket(s3), Key: 'streamed' };
  const { ETag } = await new Upload({ client: s3, params: { ...address, Body: Readable.from([large]) } }).done();
  expect(ETag).toBe(`"${md5(large)}"`);
  expect(sha256(await contentOf(s3.getObject(address)))).toBe(sha256(large));
});

describeWith(['rclone'], 'rclone', () => {
  const rclone = runner(
    'rclone',
    () => ['--config=', '--retries=1', '--s3-upload-cutoff=5M', '--s3-copy-cutoff=5M'],
    () => ({
      RCLONE_CONFIG_HF_TYPE: 's3',
      RCLONE_CONFIG_HF_PROVIDER: 'Other',
      RCLONE_CONFIG_HF_ENDPOINT: key.endpoint,
      RCLONE_CONFIG_HF_REGION: 'auto',
      RCLONE_CONFIG_HF_ACCESS_KEY_ID: key.accessKeyId,
      RCLONE_CONFIG_HF_SECRET_ACCESS_KEY: key.secretAccessKey,
    }),
  );

  test('syncs, checks, notes a touch, copies, moves, links and purges', async () => {
    await expectSettledSync('rclone', () => rclone('sync', source, 'hf:rclone'));
    expect(await rclone('check', source, 'hf:rclone')).toMatch(/0 differences found(?![\s\S]*could not be checked)/);

    const before = await revisions();
    await utimes(join(source, 'dir.txt'), 1_700_000_000, 1_700_000_000);
    await rclone('sync', source, 'hf:rclone');
    expect((await s3.headObject({ Bucket: 'rclone', Key: 'dir.txt' })).Metadata.mtime).toBe('1700000000');
    expect(await revisions()).toEqual(before);

    await rclone('copy', 'hf:rclone', 'hf:rclone-copy/first');
    await rclone('move', 'hf:rclone-copy/first', 'hf:rclone-copy/second');
    await rclone('copy', 'hf:rclone-copy', join(server.folder, 'rclone'));
    expect(await readdir(join(server.folder, 'rclone'))).toEqual(['second']);
    expect(await hashesIn(join(server.folder, 'rclone/second'))).toEqual(expected);
    const link = await rclone('link', '--expire=1h', 'hf:rclone/a+b.txt');
    expect(await (await fetch(link)).text()).toBe('a+b.txt');
    expect(await rclone('purge', 'hf:rclone-copy')).toBe('');
    await expect(s3.headBucket({ Bucket: 'rclone-copy' })).rejects.toMatchObject({ name: 'NotFound' });
  });

  test('keeps links and history when it moves a file, a folder, or one file over another', async () => {
    const { Bucket, put, keys, linkOf } = await bucketFor(server, s3, { settings: { follow_renames: true } });
    const bodies = { 'a.txt': 'new', 'dir/b.txt': 'newer', 'dir/deep/large.bin': large };
    const links = [];
    for (const [name, content] of Object.entries(bodies)) {
      for (const Body of ['old', content]) await put(name, { Body });
      links.push(await linkOf(name));
    }
    await rclone('moveto', `hf:${Bucket}/a.txt`, `hf:${Bucket}/dir/é &.txt`);
    await rclone('move', `hf:${Bucket}/dir`, `hf:${Bucket}/moved`);
    const moved = ['moved/é &.txt', 'moved/b.txt', 'moved/deep/large.bin'];
    expect([await keys(), await Promise.all(moved.map(linkOf))]).toEqual([moved.toSorted(), links]);
    for (const link of links) expect(await shownAt(`${link}?v=1`)).toBe('old');
    expect(sha256(await bytesOf(fetch(links[2])))).toBe(sha256(large));

    await put('draft.tmp', { Body: 'saved again' });
    await rclone('moveto', `hf:${Bucket}/draft.tmp`, `hf:${Bucket}/moved/b.txt`);
    expect([await shownAt(links[1]), await shownAt(`${links[1]}?v=2`)]).toEqual(['saved again', 'newer']);
  });

  test('lists and reads versions with --s3-versions, clears the hidden ones, and purges the rest', async () => {
    const { Bucket, put, remove } = await bucketFor(server, s3);
    const remote = `hf:${Bucket}`;
    await rclone('backend', 'versioning', remote, 'Enabled');
    for (const Body of ['first', 'second']) await put('a.txt', { Body });
    await put('b.txt');
    await remove('b.txt');
    const listed = async () => (await rclone('lsf', '--s3-versions', remote)).split('\n');
    const names = await listed();
    expect(names.map((name) => name.replace(/-v[\d-]+/, '-v')).sort()).toEqual(['a-v.txt', 'a.txt', 'b-v.txt']);
    expect(await rclone('cat', '--s3-versions', `${remote}/${names.find((name) => name.startsWith('a-v'))}`)).toBe(
      'first',
    );
    await rclone('backend', 'cleanup-hidden', remote);
    expect(await listed()).toEqual(['a.txt']);
    await rclone('purge', remote);
    await expect(s3.headBucket({ Bucket })).rejects.toMatchObject({ name: 'NotFound' });
  });
});

describeWith(['aws'], 'the AWS CLI', () => {
  const aws = runner('aws', () => ['--endpoint-url', key.endpoint, 's3']);

  test('syncs, copies 9 MiB between buckets, moves and presigns', async () => {
    const first = await newBucket(s3);
    const second = await newBucket(s3);
    await expectSettledSync(first, () => aws('sync', '--delete', source, `s3://${first}`));
    await aws('mv', '--recursive', `s3://${first}`, `s3://${second}`);
    expect(await keysIn(first)).toEqual([]);
    await aws('cp', '--recursive', `s3://${second}`, join(server.folder, 'aws'));
    expect(await hashesIn(join(server.folder, 'aws'))).toEqual(expected);
    expect(sha256(await bytesOf(fetch(await aws('presign', `s3://${second}/large.bin`))))).toBe(sha256(large));
  });
});

describeWith(['s3cmd'], 's3cmd', () => {
  const s3cmd = runner('s3cmd', () => {
    const { host } = new URL(server.s3Url);
    return [`--host=${host}`, `--host-bucket=${host}`, '--no-ssl', '--region=auto', '--multipart-chunk-size-mb=5'];
  });

  test('makes a bucket, syncs, moves, downloads and removes', async () => {
    await s3cmd('mb', 's3://s3cmd');
    await expectSettledSync('s3cmd', () => s3cmd('sync', '--delete-removed', `${source}/`, 's3://s3cmd'));
    await s3cmd('mv', 's3://s3cmd/a+b.txt', 's3://s3cmd/moved');
    await s3cmd('cp', 's3://s3cmd/moved', 's3://s3cmd/a+b.txt');
    await s3cmd('sync', 's3://s3cmd', `${server.folder}/s3cmd/`);
    expect(await hashesIn(join(server.folder, 's3cmd'))).toEqual({ ...expected, moved: sha256('a+b.txt') });
    await s3cmd('rb', '--recursive', '--force', 's3://s3cmd');
    await expect(s3.headBucket({ Bucket: 's3cmd' })).rejects.toMatchObject({ name: 'NotFound' });
  });
});

describeWith(['restic'], 'restic', () => {
  const restic = runner(
    'restic',
    () => ['--no-cache', '--repo', `s3:${server.s3Url}/restic`],
    () => ({ RESTIC_PASSWORD: 'test' }),
  );

  test('backs up, checks and restores', async () => {
    await restic('init');
    await restic('backup', source);
    expect(await restic('check', '--read-data')).toContain('no errors were found');
    await restic('restore', 'latest', '--target', join(server.folder, 'restic'));
    expect(await hashesIn(join(server.folder, 'restic', source))).toEqual(expected);
  });
});
