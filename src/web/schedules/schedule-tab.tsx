import { CalendarClock, Plus } from 'lucide-react';
import type { ScheduledRevision } from '../../contract/schedules.js';
import { type FileTabProps, mutate, useApi, useCan, useNewestRevisions } from '../app/index.js';
import {
  Badge,
  Button,
  confirm,
  EmptyState,
  Field,
  FormDialog,
  formatDateTime,
  Loaded,
  openDialog,
  Section,
  Select,
  Table,
  Time,
} from '../ui/index.js';
import { TimingFields, timingOf } from './timing-fields.js';

type Params = { asset_id: string };

function ScheduleDialog({ params, onClose }: { params: Params; onClose(): void }) {
  const revisions = useNewestRevisions(params.asset_id);
  return (
    <FormDialog
      title="Schedule a revision"
      description="The file's link switches to it at that time."
      submitLabel="Schedule"
      disabled={!revisions.data}
      onClose={onClose}
      onSubmit={(values) =>
        mutate('POST /api/assets/{asset_id}/scheduled-revisions', {
          params,
          body: { version: Number(values.text('version')), ...timingOf(values) },
        })
      }
    >
      <Loaded query={revisions}>
        {({ items: all }) => (
          <Field label="Revision">
            <Select name="version" defaultValue={all.find(({ isCurrent }) => !isCurrent)?.versionNumber}>
              {all.map(({ versionNumber, label, createdAt, isCurrent }) => (
                <option key={versionNumber} value={versionNumber}>
                  {`Revision ${versionNumber} · ${label ?? formatDateTime(createdAt)}${isCurrent ? ' (current)' : ''}`}
                </option>
              ))}
            </Select>
          </Field>
        )}
      </Loaded>
      <TimingFields />
    </FormDialog>
  );
}

const cancel = (params: Params, { id, version }: ScheduledRevision) =>
  confirm({
    title: 'Cancel this schedule?',
    description: `The link will not switch to revision ${version}. The revision itself is kept.`,
    confirmLabel: 'Cancel schedule',
    danger: true,
    onConfirm: () =>
      mutate('DELETE /api/assets/{asset_id}/scheduled-revisions/{job_id}', { params: { ...params, job_id: id } }),
  });

export default function ScheduleTab({ file }: FileTabProps) {
  const params = { asset_id: file.objectAssetId };
  const schedules = useApi('GET /api/assets/{asset_id}/scheduled-revisions', { params }, { refetchInterval: 15_000 });
  const canWrite = useCan()('assets:write');
  const add = () => openDialog((close) => <ScheduleDialog params={params} onClose={close} />);
  const ending = (row: ScheduledRevision) =>
    row.status === 'processing' ? (
      <Badge tone="warning">Waiting for its scan</Badge>
    ) : (
      canWrite && (
        <Button size="sm" onClick={() => cancel(params, row)}>
          Cancel
        </Button>
      )
    );
  return (
    <Section
      title="Scheduled revisions"
      description="Switch the link at a set time, and back again if you like."
      actions={
        canWrite && (
          <Button icon={Plus} onClick={add}>
            Schedule a revision
          </Button>
        )
      }
    >
      <Loaded query={schedules}>
        {(rows) => (
          <Table
            label="Scheduled revisions"
            rows={rows}
            rowKey={({ id }) => id}
            empty={
              <EmptyState icon={CalendarClock} title="Nothing is scheduled">
                Choose any revision of this file and the time when it should become current.
              </EmptyState>
            }
            columns={[
              { header: 'Revision', cell: ({ version }) => version },
              { header: 'Publish at', cell: ({ publishAt }) => <Time exact value={publishAt} /> },
              {
                header: 'Roll back at',
                cell: ({ rollbackAt }) => (rollbackAt ? <Time exact value={rollbackAt} /> : 'Never'),
              },
              {
                header: 'Later edits',
                wideOnly: true,
                cell: ({ rollbackIfUnchanged }) => (rollbackIfUnchanged ? 'Kept' : 'Replaced'),
              },
              { header: 'Actions', actions: true, cell: ending },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
