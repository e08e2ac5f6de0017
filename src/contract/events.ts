export const eventTypes = [
  'asset.revision.published',
  'asset.scan.completed',
  'asset.delivery.threshold',
  'migration.completed',
  'request.submitted',
] as const;
export type EventType = (typeof eventTypes)[number];
