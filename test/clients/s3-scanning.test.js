import { afterAll, expect, test } from 'vitest';
import { malware, startClamd } from '../support/clamd.js';
import { describeWith, useServer } from '../support/index.js';
import { connect, newBucket, outcomeOf, textOf, uploadParts } from '../support/s3.js';

describeWith(['clamd'], 'S3 uploads with scanning on', () => {
  let clamd;
  const server = useServer(async () => {
    clamd = await startClamd();
    return { env: { HOLDFAST_CLAMD: clamd.address } };
  });
  afterAll(() => clamd.stop());

  test('are readable while they wait, and neither readable nor copyable once found infected', async () => {
    const { s3 } = await connect(server);
    const Bucket = await newBucket(s3);
    await s3.putObject({ Bucket, Key: 'bad', Body: malware });
    await server.settle();
    expect(await outcomeOf(s3.getObject({ Bucket, Key: 'bad' }))).toBe('403 AccessDenied');
    expect(await outcomeOf(s3.copyObject({ Bucket, Key: 'copy', CopySource: `${Bucket}/bad` }))).toBe(
      '403 AccessDenied',
    );
    await clamd.halt();
    await s3.putObject({ Bucket, Key: 'waiting', Body: 'unscanned' });
    expect(await textOf(s3.getObject({ Bucket, Key: 'waiting' }))).toBe('unscanned');
    await clamd.resume();
  });

  test('are blocked at once in sync mode, whole or in parts', async () => {
    await server.restart({ env: { HOLDFAST_SCAN_MODE: 'sync' } });
    const { s3 } = await connect(server);
    const address = { Bucket: await newBucket(s3), Key: 'bad' };
    const blocked = { Code: 'AccessDenied', message: expect.stringMatching(/^Upload blocked/) };
    await expect(s3.putObject({ ...address, Body: malware })).rejects.toMatchObject(blocked);
    await expect(s3.completeMultipartUpload(await uploadParts(s3, address, [malware]))).rejects.toMatchObject(blocked);
    expect(await outcomeOf(s3.headObject(address))).toBe('404');
  });
});
