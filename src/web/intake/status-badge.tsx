import { Badge, type Tone } from '../ui/index.js';

const looks = {
  open: ['Open', 'success'],
  pending: ['Waiting for a file', 'neutral'],
  uploading: ['Not confirmed', 'neutral'],
  submitted: ['To review', 'accent'],
  awaiting_approval: ['To review', 'accent'],
  approved: ['Approved', 'success'],
  scheduled: ['Approved for later', 'success'],
  rejected: ['Rejected', 'danger'],
  failed: ['Failed', 'danger'],
  revoked: ['Revoked', 'neutral'],
  expired: ['Expired', 'warning'],
} satisfies Record<string, [string, Tone]>;

export type Status = keyof typeof looks;

export function StatusBadge({ status }: { status: Status }) {
  const [label, tone] = looks[status];
  return <Badge tone={tone}>{label}</Badge>;
}

export const hasPassed = (timestamp: string): boolean => Date.parse(timestamp) <= Date.now();
