import { bulkMigrationOperations as operations } from '../../../../contract/bulk-migrations.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { createMigration, followSessions, listMigrations } from './migrations.js';

export const bulkMigrations = (services: Services): Feature => ({
  routes: [
    route(operations.createMigration, async ({ caller, body }) => ({
      ...(await createMigration(services, caller, body)),
      status: 'uploading' as const,
    })),
    route(operations.listMigrations, async ({ caller }) => ({
      items: await listMigrations(services.db.read, caller.workspaceId),
    })),
  ],
  listeners: [followSessions(services)],
});
