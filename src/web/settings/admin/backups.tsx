import type { BackupStatus } from '../../../contract/backups.js';
import { mutate, useAction, useApi } from '../../app/index.js';
import {
  Button,
  Card,
  Facts,
  formatBytes,
  inPlainWords,
  Loaded,
  Notice,
  plural,
  Section,
  Time,
} from '../../ui/index.js';

function describePeriod(seconds: number): string {
  if (seconds % 86_400 === 0) return plural(seconds / 86_400, 'day');
  return seconds % 3600 === 0 ? plural(seconds / 3600, 'hour') : plural(seconds / 60, 'minute');
}

function describeSchedule({ schedule }: BackupStatus): string {
  if (!schedule) return 'None. Set HOLDFAST_BACKUP_URL to a folder or an S3 address.';
  const period = describePeriod(schedule.everySeconds).replace(/^1 /, '');
  return `Every ${period} to ${schedule.place}, keeping ${plural(schedule.keep, 'snapshot')}`;
}

export function Backups() {
  const query = useApi(
    'GET /api/admin/backups',
    {},
    { refetchInterval: ({ state }) => (state.data?.running ? 2000 : false) },
  );
  const start = useAction(() => mutate('POST /api/admin/backups'), 'The backup is starting');
  const isBusy = query.data?.running && !query.data.lastFailure;
  return (
    <Section
      title="Backups"
      description="Each holds the database and every file."
      actions={
        query.data?.schedule && (
          <Button busy={start.busy || isBusy} onClick={() => start.run()}>
            {isBusy ? 'Backing up' : 'Back up now'}
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {(status) => (
          <>
            {status.lastFailure && (
              <Notice
                tone="danger"
                title={
                  <>
                    The last backup failed <Time value={status.lastFailure.failedAt} />
                  </>
                }
              >
                {inPlainWords(status.lastFailure.cause).replace(/\.?$/, '.')}
                {status.running && ' It will be tried again within minutes.'}
              </Notice>
            )}
            {status.overdue && !status.lastFailure && (
              <Notice tone="warning" title="A backup is overdue">
                Either no node has the worker role, or a backup takes longer than the time between two.
              </Notice>
            )}
            <Card>
              <Facts
                facts={{
                  'Last good backup': status.lastGood ? (
                    <>
                      <Time value={status.lastGood.takenAt} />, {formatBytes(status.lastGood.bytes)}
                    </>
                  ) : (
                    'None yet'
                  ),
                  Schedule: describeSchedule(status),
                  Encrypted:
                    status.schedule &&
                    (status.schedule.encrypted ? 'Yes' : 'No. Set HOLDFAST_BACKUP_KEY, and choose a new place.'),
                }}
              />
            </Card>
          </>
        )}
      </Loaded>
    </Section>
  );
}
