import type { EventType } from '../../../contract/events.js';
import type { DestinationType } from '../../../contract/webhooks.js';

export const destinationNames: Record<DestinationType, string> = {
  generic: 'Signed JSON',
  slack: 'Slack',
  discord: 'Discord',
  teams: 'Microsoft Teams',
};

export const eventNames: Record<EventType, string> = {
  'asset.revision.published': 'A file is added or replaced',
  'asset.deleted': 'A file is deleted or moved to the trash',
  'asset.restored': 'A file comes back from the trash',
  'asset.moved': 'A file is renamed or moved',
  'asset.visibility.changed': 'A file is made public or private',
  'asset.scan.completed': 'A malware scan ends',
  'asset.delivery.threshold': 'Delivery nears its allowance',
  'migration.completed': 'A bulk migration ends',
  'request.submitted': 'A request form is submitted',
};
