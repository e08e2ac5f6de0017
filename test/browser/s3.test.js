import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { describeWith, useServer } from '../support/index.js';
import { connect, md5, newBucket } from '../support/s3.js';

describeWith(['chromium'], 'presigned S3 URLs in a browser', () => {
  const [server, chromium] = [useServer(), useBrowser()];

  test('an uploaded page shows, but runs no script', async () => {
    const { s3 } = await connect(server);
    const Bucket = await newBucket(s3);
    const Body = `<p>inert</p><script>document.querySelector('p').textContent = 'ran'</script>`;
    const page = await chromium.browser.newPage();
    await page.setContent(Body);
    expect(await page.textContent('p')).toBe('ran');

    await s3.putObject({ Bucket, Key: 'page.html', Body, ContentType: 'text/html' });
    await s3.putObject({ Bucket, Key: 'page.txt', Body, ContentType: 'text/plain' });
    const asPage = { ResponseContentType: 'text/html', ResponseContentDisposition: 'inline' };
    for (const input of [{ Key: 'page.html' }, { Key: 'page.txt', ...asPage }]) {
      await page.goto(await getSignedUrl(s3, new GetObjectCommand({ Bucket, ...input })));
      expect(await page.textContent('p')).toBe('inert');
    }
  });

  test('a page of another origin uploads, and reads the ETag', async () => {
    const { s3 } = await connect(server);
    const url = await getSignedUrl(s3, new PutObjectCommand({ Bucket: await newBucket(s3), Key: 'sent.json' }));
    const page = await chromium.browser.newPage();
    await page.goto(`${server.deliveryUrl}/elsewhere`);
    const etag = await page.evaluate(async (url) => {
      const response = await fetch(url, { method: 'PUT', body: '{}', headers: { 'Content-Type': 'application/json' } });
      return response.headers.get('ETag');
    }, url);
    expect(etag).toBe(`"${md5('{}')}"`);
  });
});
