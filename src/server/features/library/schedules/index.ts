import { on } from '../../../platform/hooks.js';
import type { Feature, Services } from '../../feature.js';
import { revisionsNeeded } from '../files/index.js';
import { scheduleRoutes } from './routes.js';
import { waitingSchedules } from './rows.js';
import { runSchedules } from './run-schedules.js';

export { scheduleRevision, withdrawSchedule } from './manage-schedules.js';
export { publicationsOf } from './publications.js';
export { skipIfChanged } from './rows.js';
export { oneYearAfter, readTimes, type Times } from './times.js';

const spareRevisions = on(revisionsNeeded, async (tx, { fileId }) =>
  (await waitingSchedules(tx, fileId)).flatMap(({ number, rollback_number }) => [
    { number, reason: 'a schedule will publish it' },
    ...(rollback_number === null ? [] : [{ number: rollback_number, reason: 'a schedule will roll back to it' }]),
  ]),
);

export const schedules = (services: Services): Feature => ({
  routes: scheduleRoutes(services),
  chores: [runSchedules(services)],
  listeners: [spareRevisions],
});
