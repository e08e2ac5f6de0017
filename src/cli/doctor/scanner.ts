import { errorMessage } from '../../server/platform/errors.js';
import { acceptsSize, reportsLimits, scannerVersion } from '../../server/platform/malware/index.js';
import { formatSize } from '../../server/platform/sizes.js';
import type { Check } from './check.js';

export const checkScanner: Check = async ({ clamd, scanMaxBytes }) => {
  const name = 'Malware scanner';
  if (!clamd) return { name, status: 'off', detail: 'set HOLDFAST_CLAMD to scan uploads' };
  try {
    const version = await scannerVersion(clamd);
    const warnings: string[] = [];
    if (!(await reportsLimits(clamd)))
      warnings.push(
        'it says OK for what it did not finish, so archives other than ZIP count as unscanned; set AlertExceedsMax yes in clamd.conf',
      );
    if (!(await acceptsSize(clamd, scanMaxBytes)))
      warnings.push(
        `it does not take the ${formatSize(scanMaxBytes)} of HOLDFAST_SCAN_MAX_BYTES; raise StreamMaxLength, MaxFileSize and MaxScanSize above that`,
      );
    return [
      { name, status: 'ok', detail: version },
      ...warnings.map((detail) => ({ name, status: 'warning' as const, detail })),
    ];
  } catch (error) {
    return { name, status: 'problem', detail: `${errorMessage(error)}; check HOLDFAST_CLAMD` };
  }
};
