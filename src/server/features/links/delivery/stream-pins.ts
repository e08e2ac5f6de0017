// Where history is hidden, `v` alone stops working when the file is replaced. A pin lets a viewer finish.
import { minute, second } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';

const purpose = 'stream-pin';
/** For pauses, beyond the video's own length. */
const slack = 30 * minute;
/** Viewers who start within one step get the same addresses, which a cache can then share. */
const step = 5 * minute;

const subjectOf = (revisionId: string, expiresAt: number) => `${revisionId} ${expiresAt}`;

export function issuePin({ secrets, clock }: Services, revisionId: string, videoSeconds: number): string {
  const expiresAt = Math.ceil((clock.now() + videoSeconds * second + slack) / step) * step;
  return `${expiresAt}.${secrets.sign(purpose, subjectOf(revisionId, expiresAt))}`;
}

/** When a pin ends; undefined if it has ended, or is not one for this revision. */
export function pinnedUntil({ secrets, clock }: Services, revisionId: string, pin: string): number | undefined {
  const [expiry, signature = ''] = pin.split('.');
  const expiresAt = Number(expiry);
  const isValid = expiresAt > clock.now() && secrets.verify(purpose, subjectOf(revisionId, expiresAt), signature);
  return isValid ? expiresAt : undefined;
}
