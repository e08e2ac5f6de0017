import { afterAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { startMockCdn, token } from '../support/cdn.js';
import { expectAccessible, openPage, press } from '../support/dashboard.js';
import { describeWith, useServer } from '../support/index.js';

const mock = await startMockCdn();
afterAll(() => mock.stop());

describeWith(['chromium'], 'the CDN screen', () => {
  const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: mock.host } });
  const chromium = useBrowser();

  test('a connection with a wrong secret shows its failures, and catches up once that is mended', async () => {
    const { workspace } = server;
    const cdn = mock.addAccount('http');
    const page = await openPage(chromium.browser, server, '/settings/cdn', {
      as: workspace.owner,
      refusals: [400, 502],
    });
    const dialog = page.getByRole('dialog');
    await press(page, 'Connect a CDN');
    await dialog.getByLabel('Zone ID').fill('example.com');
    await dialog.getByLabel('API token').fill(token);
    await press(dialog, 'Connect');
    await dialog.getByText("“Zone ID” must be the zone's id").waitFor();
    await expectAccessible(page);

    await dialog.getByLabel('Provider').selectOption('http');
    await dialog.getByLabel('URL', { exact: true }).fill(cdn.settings.url);
    await dialog.getByLabel('Signing secret').fill(`${token}-mistyped`);
    await press(dialog, 'Connect');
    await press(page, 'Test');
    await page.getByText('The test purge failed. HTTP 403').waitFor();
    await press(page, 'Purge everything');
    await press(dialog, 'Purge');
    await page.getByText('Purges are failing: HTTP 403').waitFor();
    await expectAccessible(page);

    await page.reload();
    await press(page, 'Change');
    await dialog.getByLabel('Signing secret').fill(token);
    await press(dialog, 'Save');
    await expect.poll(() => cdn.purges[0], { timeout: 10_000 }).toEqual([`workspace-${workspace.id}`]);
    await press(page, 'Test');
    await page.getByText('The CDN accepted a test purge').waitFor();
    await press(page, `Disconnect ${cdn.settings.url}`);
    await press(dialog, 'Disconnect');
    await page.getByText('No CDN is connected').waitFor();
  });
});
