import { Box, Plus } from 'lucide-react';
import { Link, useNavigate } from 'react-router';
import { BucketBadges, folderPath, useBuckets, useCan } from '../app/index.js';
import { Button, EmptyState, formatDate, Loaded, openDialog, Page, PageHeader } from '../ui/index.js';
import { NewBucketDialog } from './new-bucket-dialog.js';

export default function BucketsScreen() {
  const buckets = useBuckets();
  const navigate = useNavigate();
  const canWrite = useCan()('assets:write');
  const create = () =>
    openDialog((close) => <NewBucketDialog onCreated={(id) => navigate(folderPath(id))} onClose={close} />);
  const button = canWrite && (
    <Button variant="primary" icon={Plus} onClick={create}>
      New bucket
    </Button>
  );
  return (
    <Page>
      <PageHeader
        title="Files"
        description="Every file keeps one link, however often it is replaced or moved."
        actions={buckets.data?.length !== 0 && button}
      />
      <Loaded query={buckets}>
        {(all) =>
          all.length === 0 ? (
            <EmptyState icon={Box} title="No buckets yet" action={button}>
              {canWrite
                ? 'Files live in buckets. Create one, then drop files into it.'
                : 'Your role can look at files, but nobody has added any.'}
            </EmptyState>
          ) : (
            <ul className="grid grid-cols-[repeat(auto-fill,minmax(16rem,1fr))] gap-3">
              {all.map((bucket) => (
                <li key={bucket.id}>
                  <Link
                    to={folderPath(bucket.id)}
                    className="block rounded-xl border bg-raised p-4 shadow-xs hover:border-accent"
                  >
                    <span className="mb-4 flex items-start justify-between">
                      <span className="grid size-9 place-items-center rounded-lg bg-accent-soft text-accent">
                        <Box className="size-5" />
                      </span>
                      <span className="flex flex-wrap justify-end gap-1">
                        <BucketBadges bucket={bucket} />
                      </span>
                    </span>
                    <span className="block truncate font-semibold">{bucket.name}</span>
                    <span className="block truncate text-xs text-muted">
                      {bucket.slug && `${bucket.slug} · `}Created {formatDate(bucket.createdAt)}
                    </span>
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Page>
  );
}
