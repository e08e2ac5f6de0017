import { notificationOperations as operations } from '../../../../contract/notifications.js';
import { route } from '../../../http/route.js';
import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { markRead, pruneNotifications, readInbox } from './inbox.js';
import { notifyOfEvents, watchDeliveryAllowance } from './listeners.js';
import { changePreferences, readPreferences } from './preferences.js';
import { sendToWebhook, webhookJob } from './send-to-webhook.js';
import { warningChores } from './warnings.js';

export { type Notice, notify, notifyOperator } from './notify.js';

export const notifications = (services: Services): Feature => ({
  routes: [
    route(operations.listNotifications, ({ caller, query }) => readInbox(services, caller, query)),
    route(operations.markNotificationsRead, async ({ caller, body }) => {
      await markRead(services, caller, body.ids);
      return { updated: true };
    }),
    route(operations.getNotificationPreferences, ({ caller }) => readPreferences(services, caller)),
    route(operations.setNotificationPreferences, async ({ caller, body }) => {
      await changePreferences(services, caller, body);
      return readPreferences(services, caller);
    }),
  ],
  listeners: [watchDeliveryAllowance(services), notifyOfEvents(services)],
  jobs: [handle(webhookJob, (row, { signal }) => sendToWebhook(services, row, signal))],
  chores: [...warningChores(services), pruneNotifications(services)],
});
