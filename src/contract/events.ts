export const eventTypes = [
  'asset.revision.published',
  'asset.deleted',
  'asset.restored',
  'asset.moved',
  'asset.visibility.changed',
  'asset.scan.completed',
  'asset.delivery.threshold',
  'migration.completed',
  'request.submitted',
] as const;
export type EventType = (typeof eventTypes)[number];
