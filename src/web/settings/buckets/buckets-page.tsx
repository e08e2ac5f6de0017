import { Box, Plus } from 'lucide-react';
import { Link, useParams } from 'react-router';
import type { BucketSummary } from '../../../contract/buckets.js';
import { BucketBadges, useBuckets, useCan } from '../../app/index.js';
import { NewBucketDialog } from '../../buckets/new-bucket-dialog.js';
import {
  Button,
  buttonClass,
  type Column,
  EmptyState,
  formatDate,
  Loaded,
  openDialog,
  Section,
  Table,
} from '../../ui/index.js';
import { NameCell } from '../parts.js';
import { BucketSettingsPage } from './bucket-settings-page.js';

const columns: Column<BucketSummary>[] = [
  { header: 'Bucket', cell: ({ name, slug }) => <NameCell name={name} detail={slug} /> },
  {
    header: 'Access',
    cell: (bucket) => (
      <span className="flex flex-wrap gap-1">
        <BucketBadges bucket={bucket} />
      </span>
    ),
  },
  { header: 'Created', wideOnly: true, cell: ({ createdAt }) => formatDate(createdAt) },
  {
    header: 'Actions',
    actions: true,
    cell: ({ id, name }) => (
      <Link to={`/settings/buckets/${id}`} aria-label={`Settings of ${name}`} className={buttonClass({ size: 'sm' })}>
        Settings
      </Link>
    ),
  },
];

export default function BucketsPage() {
  const bucketId = useParams()['*'];
  const buckets = useBuckets();
  const create = useCan()('assets:write') && (
    <Button variant="primary" icon={Plus} onClick={() => openDialog((close) => <NewBucketDialog onClose={close} />)}>
      New bucket
    </Button>
  );
  if (bucketId) return <BucketSettingsPage key={bucketId} bucketId={bucketId} />;
  return (
    <Section title="All buckets" actions={create}>
      <Loaded query={buckets}>
        {(all) => (
          <Table
            label="Buckets"
            rows={all}
            rowKey={({ id }) => id}
            columns={columns}
            empty={
              <EmptyState icon={Box} title="No buckets yet">
                A bucket holds folders and files under one set of rules.
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Section>
  );
}
