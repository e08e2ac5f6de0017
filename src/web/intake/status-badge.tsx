import type { Publication } from '../../contract/schedules.js';
import { Badge, type Tone } from '../ui/index.js';

const looks = {
  open: ['Open', 'success'],
  pending: ['Waiting for a file', 'neutral'],
  uploading: ['Not confirmed', 'neutral'],
  submitted: ['To review', 'accent'],
  awaiting_approval: ['To review', 'accent'],
  approved: ['Approved', 'success'],
  scheduled: ['Approved for later', 'success'],
  waiting: ['Approved for later', 'success'],
  published: ['Published', 'success'],
  rolled_back: ['Rolled back', 'neutral'],
  cancelled: ['Not published', 'warning'],
  rejected: ['Rejected', 'danger'],
  failed: ['Failed', 'danger'],
  revoked: ['Revoked', 'neutral'],
  expired: ['Expired', 'warning'],
} satisfies Record<string, [string, Tone]>;

export type Status = keyof typeof looks;

export function StatusBadge({ status, publication }: { status: Status; publication?: Publication | null }) {
  const [label, tone] = looks[publication && status !== 'revoked' ? publication.state : status];
  return <Badge tone={tone}>{label}</Badge>;
}

export const hasPassed = (timestamp: string): boolean => Date.parse(timestamp) <= Date.now();
