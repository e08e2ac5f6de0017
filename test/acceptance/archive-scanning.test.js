import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { malware, startClamd } from '../support/clamd.js';
import { describeWith, MiB, useServer } from '../support/index.js';

function zipOf(...members) {
  const zip = new ZipFile();
  for (const [index, bytes] of members.entries()) zip.addBuffer(Buffer.from(bytes), `${index}`);
  zip.end();
  return buffer(Readable.from(zip.outputStream));
}

const markedAtItsEnd = Buffer.concat([Buffer.alloc(3 * MiB), Buffer.from(malware)]);

describeWith(['clamd'], 'archives that clamd does not finish', () => {
  const daemons = [];
  afterAll(() => Promise.all(daemons.map((daemon) => daemon.stop())));
  const server = useServer(async () => {
    daemons.push(await startClamd(['MaxFileSize 2M', 'StreamMaxLength 8M', 'AlertExceedsMax yes']));
    daemons.push(await startClamd(['MaxFileSize 2M', 'StreamMaxLength 2M']));
    daemons.push(await startClamd(['MaxFileSize 28M', 'StreamMaxLength 100M']));
    return { env: { HOLDFAST_CLAMD: daemons[0].address, HOLDFAST_SCAN_MAX_BYTES: String(5 * MiB) } };
  });

  async function verdictOn(bytes) {
    const { workspace } = server;
    const { assetId } = await workspace.put(await workspace.addBucket(), 'archive', bytes);
    await server.settle();
    const { scanStatus, scanDetails } = await workspace.api.ok('GET', `/api/assets/object/${assetId}/stat`);
    return `${scanStatus}: ${scanDetails}`;
  }

  test('a ZIP is clean only if each of its files was scanned whole', async () => {
    expect(await verdictOn(await zipOf('text', '', await zipOf(Buffer.alloc(MiB))))).toBe('clean: null');
    const large = await zipOf('text', markedAtItsEnd);
    for (const zip of [large, await zipOf(large)]) expect(await verdictOn(zip)).toMatch(/^error: .*MaxFileSize/);
    expect(await verdictOn(await zipOf(Buffer.alloc(6 * MiB)))).toContain('a file in the ZIP is larger than');
    expect(await verdictOn((await zipOf('text')).subarray(0, -10))).toMatch(/^error: .*cannot be read/);

    const understated = Buffer.from(large);
    understated.writeUInt32LE(9, understated.lastIndexOf('PK\x01\x02') + 24);
    expect(await verdictOn(understated)).toMatch(/^error: /);
  });

  test('without AlertExceedsMax no other archive is clean, and doctor says so', async () => {
    expect(await verdictOn(gzipSync('text'))).toBe('clean: null');
    await server.restart({ env: { HOLDFAST_CLAMD: daemons[1].address } });
    expect(await verdictOn(gzipSync(markedAtItsEnd))).toMatch(/^error: .*AlertExceedsMax/);
    expect(await verdictOn(await zipOf('text'))).toBe('clean: null');
    await server.halt();
    const { stdout } = await server.cli(['doctor']);
    expect(stdout).toMatch(/set AlertExceedsMax yes.*does not take the 5 MiB/s);
  });

  test('without AlertExceedsMax a large file is clean only within MaxFileSize, though clamd takes more', async () => {
    await server.restart({ env: { HOLDFAST_CLAMD: daemons[2].address, HOLDFAST_SCAN_MAX_BYTES: '' } });
    expect(await verdictOn(Buffer.alloc(27 * MiB))).toMatch(/^clean/);
    const large = Buffer.concat([Buffer.alloc(27 * MiB), markedAtItsEnd]);
    for (const bytes of [large, await zipOf(large)])
      expect(await verdictOn(bytes)).toMatch(/^error: .*larger than clamd's MaxFileSize/);
    expect(await verdictOn(markedAtItsEnd)).toMatch(/^infected/);
  });
});
