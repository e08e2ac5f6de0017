import { formatTimestamp } from '../../../../contract/time.js';
import type { WebhookLosses } from '../../../../contract/webhooks.js';
import { periodOf, readUsage } from '../../core/plans/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { counterOf, droppedResource } from './queue-deliveries.js';

export async function countLosses(services: Services, workspaceId: string): Promise<WebhookLosses> {
  const { db, clock } = services;
  const workspace = await getWorkspace(db.read, workspaceId);
  const failed = await db.report(
    db.read
      .selectFrom('webhooks')
      .innerJoin('webhook_deliveries', 'webhook_deliveries.webhook_id', 'webhooks.id')
      .select(({ fn }) => ['webhooks.id as webhookId', fn.countAll<number>().as('count')])
      .where('workspace_id', '=', workspaceId)
      .where('deleted_at', 'is', null)
      .where('status', '=', 'failed')
      .where('event_type', '!=', 'webhook.test')
      .groupBy('webhooks.id')
      .orderBy('webhooks.id'),
  );
  return {
    failed,
    dropped: await readUsage(db.read, counterOf(services, workspace, droppedResource)),
    resetAt: formatTimestamp(periodOf(workspace, clock.now()).end),
  };
}
