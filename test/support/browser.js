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

const disabledFeatures = [
  // Each context would render these parts of an address bar that nobody sees, at the cost of a page of the dashboard.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'],
  // This list replaces Playwright's, so it repeats what keeps Chromium off the network and easy to drive.
  ...['AimEnabled', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints', 'PreconnectToSearch'],
  ...['HttpsFirstBalancedModeAutoEnable', 'HttpsUpgrades', 'LensOverlay', 'PaintHolding'],
  ...['AvoidCorsURLLoaderRestartOnRedirect', 'AvoidUnnecessaryBeforeUnloadCheckSync'],
  ...['DestroyProfileOnBrowserClose', 'ThirdPartyStoragePartitioning'],
];

export const launchBrowser = () =>
  chromium.launch({
    executablePath: findProgram('chromium'),
    args: [...quiet, `--disable-features=${disabledFeatures.join()}`],
  });

/** A Chromium for a `describeWith(['chromium'], …)` block, as `.browser` of the result. */
export function useBrowser() {
  const holder = {};
  beforeAll(async () => {
    holder.browser = await launchBrowser();
  });
  afterAll(() => holder.browser?.close());
  return holder;
}
