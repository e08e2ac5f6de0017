import type { NotificationKind } from '../../../../contract/notifications.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { type Listener, on } from '../../../platform/hooks.js';
import { eventRecorded, recordEvent, type WorkspaceEvent } from '../../core/events/index.js';
import { deliveryCounted, deliveryResource, planOf } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import { describeEvent } from '../webhooks/index.js';
import { notify } from './notify.js';

/** Only the highest threshold reached is recorded, and its id makes that happen once a period. */
export const watchDeliveryAllowance = (services: Services): Listener =>
  on(deliveryCounted, async (tx, { workspace, period, usage }) => {
    const limit = planOf(services, workspace).deliveryBytesPerMonth;
    const threshold = [100, 80, 50].find((percent) => usage >= (limit * percent) / 100);
    if (threshold === undefined) return;
    const periodStart = formatTimestamp(period.start);
    const periodEnd = formatTimestamp(period.end);
    await recordEvent(services, tx, {
      id: `threshold:${workspace.id}:${period.start}:${threshold}`,
      workspaceId: workspace.id,
      type: 'asset.delivery.threshold',
      data: { limit, usage, periodStart, periodEnd, resource: deliveryResource, threshold },
    });
  });

function kindOf({ type, data }: WorkspaceEvent): NotificationKind | undefined {
  if (type === 'asset.delivery.threshold') return 'delivery.threshold';
  if (type === 'migration.completed') return type;
  return data.status === 'infected' || data.action === 'asset.scan_infected' ? 'malware.detected' : undefined;
}

/** Some events are news for people too. */
export const notifyOfEvents = (services: Services): Listener =>
  on(eventRecorded, async (tx, event) => {
    const kind = kindOf(event);
    if (!kind) return;
    const { title, description, path } = await describeEvent(tx, event);
    const ids = Object.entries(event.data).filter(([name]) => name.endsWith('Id')) as [string, string][];
    await notify(services, tx, {
      workspaceId: event.workspaceId,
      kind,
      title,
      body: description,
      path,
      resource: Object.fromEntries(ids),
    });
  });
