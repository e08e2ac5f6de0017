import { CircleCheck, RotateCw } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { BackgroundJob } from '../../../contract/jobs.js';
import { mutate, useAction, useApi, useCan } from '../../app/index.js';
import {
  Badge,
  Button,
  buttonClass,
  type Column,
  EmptyState,
  inPlainWords,
  Loaded,
  Notice,
  Segmented,
  Table,
  Time,
} from '../../ui/index.js';
import { NameCell } from '../parts.js';
import { countFailed, LossNotices, useWebhookLosses } from '../webhooks/losses.js';
import { jobName } from './job-names.js';

const states = {
  failed: { label: 'Failed', tone: 'danger', empty: 'Nothing has failed' },
  queued: { label: 'Waiting', tone: 'neutral', empty: 'Nothing is waiting' },
  running: { label: 'Running', tone: 'accent', empty: 'Nothing is running' },
} as const;
const filters = (['failed', 'queued', 'running'] as const).map((value) => ({ value, label: states[value].label }));
const limit = 200;

function Retry({ job }: { job: BackgroundJob }) {
  const { run, busy } = useAction(
    () => mutate('POST /api/operations/jobs/{job_id}/retry', { params: { job_id: job.id } }),
    'The job will run again now',
  );
  if (!useCan()('workspace:admin') || job.status === 'running' || job.error === null) return null;
  return (
    <Button size="sm" icon={RotateCw} busy={busy} onClick={() => run()}>
      Retry
    </Button>
  );
}

const columns: Column<BackgroundJob>[] = [
  { header: 'Job', cell: ({ type, error }) => <NameCell name={jobName(type)} detail={error && inPlainWords(error)} /> },
  {
    header: 'Status',
    wideOnly: true,
    cell: ({ status }) => <Badge tone={states[status].tone}>{states[status].label}</Badge>,
  },
  { header: 'Attempts', align: 'right', wideOnly: true, cell: ({ attempts }) => attempts },
  { header: 'Created', wideOnly: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  { header: 'Due', wideOnly: true, cell: ({ runAt }) => runAt && <Time value={runAt} /> },
  { header: 'Actions', actions: true, cell: (job) => <Retry job={job} /> },
];

export default function JobsPage() {
  const [status, setStatus] = useState<BackgroundJob['status']>('failed');
  const jobs = useApi('GET /api/operations/jobs', { query: { status, limit } }, { refetchInterval: 10_000 });
  const isAdmin = useCan()('workspace:admin');
  const losses = useWebhookLosses().data;
  const hasLosses = losses && losses.dropped + countFailed(losses) > 0;
  const toWebhooks = isAdmin && (
    <Link to="/settings/webhooks" className={buttonClass({ size: 'sm' })}>
      Open webhooks
    </Link>
  );
  return (
    <div className="flex flex-col gap-3">
      {!isAdmin && <Notice>Only the owner and admins can retry a job.</Notice>}
      {losses && <LossNotices losses={losses} action={toWebhooks} />}
      <Segmented label="Status" value={status} options={filters} onChange={setStatus} />
      <Loaded query={jobs}>
        {({ items }) => (
          <Table
            label="Jobs"
            rows={items}
            rowKey={({ id }) => id}
            columns={columns}
            empty={
              <EmptyState
                icon={CircleCheck}
                title={status === 'failed' && hasLosses ? 'No other job has failed' : states[status].empty}
              >
                Scans, indexing and webhooks run in the background. What fails stays here for 30 days, to be retried.
              </EmptyState>
            }
          />
        )}
      </Loaded>
      {jobs.data?.items.length === limit && <p className="text-xs text-muted">These are the newest {limit}.</p>}
    </div>
  );
}
