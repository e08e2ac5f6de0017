import type { Check } from './check.js';
import { checkDatabase } from './database.js';
import { checkEngines } from './engines.js';
import { checkBrowser, checkFonts } from './layout.js';
import { checkMail } from './mail.js';
import { checkMediaPrograms } from './media-programs.js';
import { checkPublicUrls } from './public-urls.js';
import { checkStoreVersions } from './s3-buckets.js';
import { checkSandbox } from './sandbox.js';
import { checkScanner } from './scanner.js';

/** In the order of the report. */
export const checks: Check[] = [
  checkSandbox,
  checkEngines,
  checkMediaPrograms,
  checkBrowser,
  checkFonts,
  checkScanner,
  checkMail,
  checkDatabase,
  checkStoreVersions,
  checkPublicUrls,
];
