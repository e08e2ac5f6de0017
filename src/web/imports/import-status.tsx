import type { ImportStatus } from '../../contract/import-terms.js';
import type { Import } from '../../contract/imports.js';
import { Badge, type Tone } from '../ui/index.js';

const looks: Record<ImportStatus, [string, Tone]> = {
  queued: ['Waiting', 'neutral'],
  running: ['Running', 'accent'],
  complete: ['Complete', 'success'],
  partial: ['Some failed', 'warning'],
  failed: ['Failed', 'danger'],
  cancelled: ['Stopped', 'neutral'],
};

export function ImportBadges({ run }: { run: Import }) {
  const [label, tone] = looks[run.status];
  return (
    <span className="flex flex-wrap items-center gap-1">
      <Badge tone={tone}>{label}</Badge>
      {run.dryRun && <Badge>Dry run</Badge>}
    </span>
  );
}
