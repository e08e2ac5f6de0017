import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { openPage, press } from '../support/dashboard.js';
import { bytesOf, describeWith, password, picture, useServer } from '../support/index.js';

function smokeTests() {
  const server = useServer();
  const chromium = useBrowser();

  test('signs in, uploads a picture and shows its link', async () => {
    const bucket = await server.workspace.addBucket();
    const page = await openPage(chromium.browser, server, `/buckets/${bucket}`);
    await page.getByLabel('Email').fill(server.workspace.ownerEmail);
    await page.getByLabel('Password').fill(password);
    await press(page, 'Sign in');
    await page.getByText('This folder is empty').waitFor();

    const buffer = await picture();
    await page.locator('input[type=file]').first().setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer });
    await page.getByRole('grid').getByRole('link', { name: 'logo.png' }).click();
    const link = await page.getByRole('textbox', { name: 'permanent link' }).inputValue();
    expect(await bytesOf(fetch(link))).toEqual(buffer);
  });
}

// Without the tag, so that `npm test` runs it.
describeWith(['chromium'], 'the dashboard', smokeTests, { tags: [] });
