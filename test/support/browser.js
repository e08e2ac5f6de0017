import { chromium } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import { findProgram } from './find-program.js';

const quiet = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

export const launchBrowser = () => chromium.launch({ executablePath: findProgram('chromium'), args: quiet });

/** A Chromium for a `describeWith(['chromium'], …)` block, as `.browser` of the result. */
export function useBrowser() {
  const holder = {};
  beforeAll(async () => {
    holder.browser = await launchBrowser();
  });
  afterAll(() => holder.browser?.close());
  return holder;
}
