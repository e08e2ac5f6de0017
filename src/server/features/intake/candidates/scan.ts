import { fail } from '../../../http/errors.js';
import { handle, Job, type JobHandler } from '../../../platform/jobs/index.js';
import { scanBlob, type Verdict } from '../../../platform/malware/index.js';
import type { Services } from '../../feature.js';
import { type Candidate, findCandidate } from './candidates.js';

export const scanCandidateJob = new Job<{ slotId: string }>('intake.scan', { attempts: 20 });

/** The verdict on a candidate, scanning it now unless one stands. */
async function verdictOn(services: Services, candidate: Candidate, signal?: AbortSignal): Promise<Verdict> {
  const { scan_status: status, scan_details: details } = candidate;
  if (status === 'clean' || status === 'infected') return { status, details };
  const verdict = await scanBlob(services, candidate.blob, signal);
  if (verdict.status === status && verdict.details === details) return verdict;
  await services.db.write((tx) =>
    tx
      .updateTable('candidates')
      .set({ scan_status: verdict.status, scan_details: verdict.details })
      .where('slot_id', '=', candidate.slot_id)
      .execute(),
  );
  return verdict;
}

export const scanCandidates = (services: Services): JobHandler =>
  handle(scanCandidateJob, async ({ slotId }, { signal }) => {
    const candidate = await findCandidate(services, slotId);
    const verdict = candidate && (await verdictOn(services, candidate, signal));
    if (verdict?.isTemporary) throw new Error(verdict.details ?? 'The scan failed');
  });

/** Nothing from outside reaches a reviewer or a link before the scanner, if there is one, has passed it. */
export async function requireCleanScan(services: Services, candidate: Candidate, ifInfected: 403 | 422): Promise<void> {
  const { status, details } = await verdictOn(services, candidate);
  if (status === 'infected') fail(ifInfected, { code: 'malware_detected', message: `Malware detected: ${details}` });
  if (status === 'error') fail(409, { code: 'scan_incomplete', message: `The file cannot be scanned: ${details}` });
}
