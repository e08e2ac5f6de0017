import type { Check } from './check.js';
import { checkEngines } from './engines.js';
import { checkMail } from './mail.js';
import { checkPublicUrls } from './public-urls.js';
import { checkSandbox } from './sandbox.js';
import { checkScanner } from './scanner.js';

/** In the order of the report. */
export const checks: Check[] = [checkSandbox, checkEngines, checkScanner, checkMail, checkPublicUrls];
