import type { SiteScan } from '../../contract/site-imports.js';
import { Badge, type Tone } from '../ui/index.js';

const looks: Record<SiteScan['status'], [string, Tone]> = {
  queued: ['Waiting', 'neutral'],
  running: ['Scanning', 'accent'],
  importing: ['Importing', 'accent'],
  complete: ['Complete', 'success'],
  failed: ['Failed', 'danger'],
  cancelled: ['Cancelled', 'neutral'],
};

export const isBusy = ({ status }: SiteScan): boolean => ['queued', 'running', 'importing'].includes(status);

/** An address as people read it. */
export function readable(url: string): string {
  const bare = url.replace(/^https?:\/\/|\/$/g, '');
  try {
    return decodeURI(bare);
  } catch {
    return bare;
  }
}

export function ScanStatus({ status }: Pick<SiteScan, 'status'>) {
  const [label, tone] = looks[status];
  return <Badge tone={tone}>{label}</Badge>;
}
