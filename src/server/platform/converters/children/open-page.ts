import { chromium, type Page } from 'playwright-core';
import { findProgram } from '../../sandbox/find-program.js';
import { ConversionError } from '../conversion-error.js';
import { pluralize } from '../wording.js';
import { warn } from './child.js';

/** No such host can exist. Being a web address, it keeps a page from naming local files. */
const address = 'http://document.invalid/';

const args = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--disable-gpu',
  '--no-zygote',
  // Otherwise glyphs are placed for a screen, and words drift apart in a PDF.
  '--font-render-hinting=none',
];

/** Lends `work` a page in Chromium, where no script runs and nothing is fetched. */
export async function withPage<Result>(
  html: Buffer | string,
  viewport: { width: number; height: number },
  work: (page: Page) => Promise<Result>,
): Promise<Result> {
  // The job's own limit on time holds in place of Playwright's.
  const browser = await chromium.launch({ executablePath: findProgram('chromium'), args, timeout: 0 }).catch(() => {
    throw new ConversionError('engine_unavailable', 'Chromium does not start on this server');
  });
  try {
    const page = await browser.newPage({ viewport, javaScriptEnabled: false, serviceWorkers: 'block' });
    page.setDefaultTimeout(0);
    const missing = new Set<string>();
    let isServed = false;
    await page.route('**', (route) => {
      const request = route.request();
      if (isServed) {
        if (
          /^(image|stylesheet|font|document)$/.test(request.resourceType()) &&
          !request.url().endsWith('/favicon.ico')
        ) {
          missing.add(request.url());
        }
        // A page that redirects stays as it is after this status, where an error would take its place.
        return route.fulfill({ status: 204 });
      }
      isServed = true;
      return route.fulfill({ body: html, contentType: 'text/html; charset=utf-8' });
    });
    await page.goto(address);
    const result = await work(page);
    if (missing.size > 0) {
      warn(
        'content_left_out',
        `Left out: ${pluralize(missing.size, 'linked file')}, such as pictures or style sheets.`,
      );
    }
    return result;
  } finally {
    await browser.close();
  }
}
