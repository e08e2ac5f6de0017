import { History } from 'lucide-react';
import type { ActivityEntry } from '../../contract/analytics.js';
import { client } from '../app/index.js';
import { Paged, withCursor } from '../settings/paged.js';
import { Named } from '../settings/parts.js';
import { Badge, type Column, EmptyState, Table, Time } from '../ui/index.js';

const limit = 50;
const read = async (before?: string) =>
  withCursor(await client.request('GET /api/analytics/activity', { query: { limit, before } }), limit);

/** What an entry is about: a file if it names one, since its asset may be the whole bucket. */
const subjectOf = ({ assetName, metadata }: ActivityEntry) =>
  [metadata.key, assetName, metadata.name, metadata.email, metadata.hostname].find(
    (value): value is string => typeof value === 'string',
  );

const columns: Column<ActivityEntry>[] = [
  { header: 'What', cell: (entry) => <Named name={entry.title} detail={subjectOf(entry)} /> },
  {
    header: 'Remarks',
    align: 'right',
    cell: ({ success, actor }) => (
      <>
        {actor && <Badge>By you</Badge>} {!success && <Badge tone="danger">Failed</Badge>}
      </>
    ),
  },
  { header: 'When', align: 'right', cell: ({ createdAt }) => <Time value={createdAt} /> },
];

export function Activity() {
  return (
    <Paged queryKey={['activity']} read={read}>
      {(entries) => (
        <Table
          label="Activity"
          rows={entries}
          rowKey={({ id }) => id}
          columns={columns}
          empty={
            <EmptyState icon={History} title="Nothing has happened yet">
              Uploads, replacements and changes to settings are recorded here.
            </EmptyState>
          }
        />
      )}
    </Paged>
  );
}
