import type { DamagedBlob, ScrubStatus } from '../../../contract/scrub.js';
import { useApi } from '../../app/index.js';
import {
  Badge,
  Card,
  type Column,
  Facts,
  formatBytes,
  formatDate,
  Loaded,
  Notice,
  plural,
  Section,
  Table,
  Time,
} from '../../ui/index.js';
import { NameCell, TimeOrNever } from '../parts.js';

const problems = { missing: 'Missing', damaged: 'Altered', unreadable: 'Cannot be read' };

const nameOf = ({ files }: DamagedBlob): string =>
  files.map(({ key, version, workspaceName }) => `${key}, revision ${version}, in ${workspaceName}`).join('; ') ||
  'A converted file or a waiting upload';

const columns: Column<DamagedBlob>[] = [
  { header: 'File', cell: (blob) => <NameCell name={nameOf(blob)} detail={`Blob ${blob.blobId}`} /> },
  { header: 'Problem', cell: ({ problem }) => <Badge tone="danger">{problems[problem]}</Badge> },
  { header: 'Found', wideOnly: true, cell: ({ foundAt }) => <Time value={foundAt} /> },
];

const describePass = ({ dueAt, progress, checkedBytes }: ScrubStatus): string =>
  dueAt
    ? `${Math.floor(progress * 100)}% read (${formatBytes(checkedBytes)}), to end by ${formatDate(dueAt)}`
    : 'Off. Set HOLDFAST_SCRUB_DAYS to turn it on.';

export function StoredFiles() {
  return (
    <Section title="Stored files" description="Everything is read in the background and compared with its hash.">
      <Loaded query={useApi('GET /api/admin/scrub')}>
        {(status) => (
          <>
            {status.damagedCount > 0 && (
              <Notice
                tone="danger"
                title={`${plural(status.damagedCount, 'file is', 'files are')} damaged, and not served`}
              >
                Check the disk. Then run <code className="whitespace-nowrap">holdfast verify --repair</code> with the
                folder of a backup, to put good copies back.
              </Notice>
            )}
            {status.overdue && (
              <Notice tone="warning" title="The check is overdue">
                Either no node has the worker role, or the store is too slow to be read in{' '}
                {plural(status.periodDays, 'day')}.
              </Notice>
            )}
            <Card>
              <Facts
                facts={{
                  'Current check': describePass(status),
                  'Last complete check': <TimeOrNever value={status.lastCompletedAt} />,
                  Damage: status.damagedCount === 0 && 'None found',
                }}
              />
            </Card>
            {status.damagedCount > 0 && (
              <Table label="Damaged files" rows={status.damaged} rowKey={({ blobId }) => blobId} columns={columns} />
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
