import { errorMessage } from '../../server/platform/errors.js';
import { scannerVersion } from '../../server/platform/malware/index.js';
import type { Check } from './check.js';

export const checkScanner: Check = async ({ clamd }) => {
  const name = 'Malware scanner';
  if (!clamd) return { name, status: 'off', detail: 'set HOLDFAST_CLAMD to scan uploads' };
  try {
    return { name, status: 'ok', detail: await scannerVersion(clamd) };
  } catch (error) {
    return { name, status: 'problem', detail: `${errorMessage(error)}; check HOLDFAST_CLAMD` };
  }
};
