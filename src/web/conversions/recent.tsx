import { Trash2 } from 'lucide-react';
import { useEffect } from 'react';
import type { Conversion } from '../../contract/conversions.js';
import { client, mutate, useAction, useApi } from '../app/index.js';
import { formatBytes, IconButton, Progress, Section, Time } from '../ui/index.js';
import { DownloadButton } from './converter.js';
import { FileRow, FileRows, Warnings } from './file-row.js';
import type { ConversionQueue } from './queue.js';
import { SaveButton } from './save-button.js';

const isRunning = ({ status }: Conversion): boolean => status === 'queued' || status === 'processing';

function RecentRow({ job }: { job: Conversion }) {
  const remove = useAction(() => mutate('DELETE /api/conversions/{job_id}', { params: { job_id: job.id } }));
  const name = job.outputName ?? job.sourceName;
  const isComplete = job.status === 'complete';
  const detail = (
    <>
      <p>
        {isComplete ? formatBytes(job.outputBytes ?? 0) : job.stageDetail} · expires <Time value={job.expiresAt} />
      </p>
      <Warnings job={job} />
      {isRunning(job) && <Progress label={`Converting ${name}`} value={job.progress / 100} />}
    </>
  );
  return (
    <FileRow name={name} contentType={job.outputMime} detail={detail}>
      {isComplete && <SaveButton job={job} />}
      {isComplete && (
        <DownloadButton client={client} jobs={[job]}>
          Download
        </DownloadButton>
      )}
      <IconButton icon={Trash2} label={`Delete ${name}`} disabled={remove.busy} onClick={() => remove.run()} />
    </FileRow>
  );
}

/** The person's jobs that are not on the bench. */
export function Recent({ queue }: { queue: ConversionQueue }) {
  const items = queue.items.use();
  const { data, refetch } = useApi(
    'GET /api/conversions/recent',
    {},
    { refetchInterval: ({ state }) => (state.data?.items.some(isRunning) ? 1500 : false) },
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: a result that leaves the bench belongs here
  useEffect(() => void refetch(), [items.length]);
  const jobs = data?.items.filter(({ id, status }) => status !== 'created' && !items.some(({ job }) => job?.id === id));
  if (!jobs?.length) return null;
  return (
    <Section title="Recent" description="Only you see these. Save what you want to keep.">
      <FileRows label="Recent conversions">
        {jobs.map((job) => (
          <RecentRow key={job.id} job={job} />
        ))}
      </FileRows>
    </Section>
  );
}
