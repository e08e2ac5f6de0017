// The server's peak memory over the upload and download of a 2 GiB file, plain and encrypted.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { MiB, noise } from '../test/support/files.js';
import { memoryOf, millisecondsOf, report, withServer } from './support/index.js';

const mebibytes = 2048;
const block = noise(MiB);

async function send(url, hash) {
  const headers = { 'Content-Type': 'application/octet-stream', 'Content-Length': mebibytes * MiB };
  const put = request(url, { method: 'PUT', headers });
  function* blocks() {
    for (let count = 0; count < mebibytes; count++) {
      hash.update(block);
      yield block;
    }
  }
  const [[response]] = await Promise.all([once(put, 'response'), pipeline(blocks, put)]);
  if (response.resume().statusCode !== 200) throw new Error(`The upload gave ${response.statusCode}`);
}

async function receive(url, hash) {
  const [response] = await once(request(url).end(), 'response');
  for await (const chunk of response) hash.update(chunk);
}

async function measure({ workspace, pid }, kind) {
  const { owner } = workspace;
  await owner.ok('POST', `/api/orgs/${workspace.id}/encryption`, { query: { enabled: kind === 'encrypted' } });
  const objects = `/api/assets/${await workspace.addBucket()}/objects`;
  const { uploadUrl, tempKey } = await owner.ok('POST', `${objects}/upload-temp`, { query: { size: mebibytes * MiB } });
  const sent = createHash('sha256');
  const received = createHash('sha256');
  const up = await millisecondsOf(() => send(uploadUrl, sent));
  const { objectAssetId } = await owner.ok('POST', `${objects}/replace`, {
    query: { key: 'large', upload_temp_key: tempKey },
  });
  const down = await millisecondsOf(() => receive(workspace.linkTo(objectAssetId), received));
  if (sent.digest('hex') !== received.digest('hex')) throw new Error('The download differs from the upload');
  const note = `${Math.round((mebibytes * 1000) / up)} MiB/s up, ${Math.round((mebibytes * 1000) / down)} down`;
  report(`Peak memory, 2 GiB ${kind}`, memoryOf(pid, { peak: true }), { unit: 'MiB', under: 300, note });
}

const env = { HOLDFAST_ENCRYPTION_KEY: randomBytes(32).toString('hex') };
for (const kind of ['plain', 'encrypted']) await withServer((server) => measure(server, kind), { env, pinned: false });
