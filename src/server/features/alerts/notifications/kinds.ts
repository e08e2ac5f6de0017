import type { Permission } from '../../../../contract/access.js';
import type { NotificationChannels, NotificationKind } from '../../../../contract/notifications.js';

interface KindRules {
  /** It reaches the members who could act on it; none if it is the operator's alone. */
  permission?: Permission;
  emailByDefault: boolean;
  reachesOperator?: true;
}

export const kindRules: Record<NotificationKind, KindRules> = {
  'malware.detected': { permission: 'workspace:admin', emailByDefault: true },
  'delivery.threshold': { permission: 'workspace:admin', emailByDefault: true, reachesOperator: true },
  'storage.nearly_full': { permission: 'workspace:admin', emailByDefault: true, reachesOperator: true },
  'backup.failed': { emailByDefault: true, reachesOperator: true },
  'storage.damaged': { emailByDefault: true, reachesOperator: true },
  'api_key.expiring': { permission: 'workspace:admin', emailByDefault: true },
  'cdn.failing': { permission: 'workspace:admin', emailByDefault: true },
  'migration.completed': { permission: 'assets:write', emailByDefault: false },
  'replacement.submitted': { permission: 'assets:write', emailByDefault: true },
  'request.submitted': { permission: 'assets:write', emailByDefault: true },
  'widget.submitted': { permission: 'assets:write', emailByDefault: false },
  'schedule.skipped': { permission: 'assets:write', emailByDefault: true },
  'share.downloaded': { permission: 'assets:write', emailByDefault: false },
  'schedule.failed': { permission: 'assets:write', emailByDefault: true },
};

export type Choices = Partial<Record<NotificationKind, Partial<NotificationChannels>>>;

export const channelsFor = (kind: NotificationKind, choices: Choices): NotificationChannels => ({
  app: true,
  email: kindRules[kind].emailByDefault,
  webhook: false,
  ...choices[kind],
});
