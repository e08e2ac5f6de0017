import { encryptionOperations as operations } from '../../../../contract/encryption.js';
import { fail } from '../../../http/errors.js';
import { route } from '../../../http/route.js';
import { toFlag } from '../../../platform/db/index.js';
import type { Feature, Services } from '../../feature.js';
import { recordAudit, type WorkspaceActor } from '../events/index.js';
import { changeWorkspace, lockWorkspace } from '../workspaces/index.js';
import { requireNeededKeys } from './keys.js';

export { rotateKeys } from './keys.js';

async function setEncryption(services: Services, by: WorkspaceActor, enabled: boolean): Promise<void> {
  await services.db.write(async (tx) => {
    // A workspace that has it on must be able to turn it off after the key was removed.
    const turnsOff = !enabled && (await lockWorkspace(tx, by.workspaceId)).workspace.encryption_enabled === 1;
    if (!turnsOff && services.settings.encryptionKey.length === 0) {
      fail(503, 'Encryption is not configured on this server: HOLDFAST_ENCRYPTION_KEY is not set');
    }
    await changeWorkspace(tx, by.workspaceId, { encryption_enabled: toFlag(enabled) });
    await recordAudit(services, tx, by, { action: 'workspace.encryption', metadata: { enabled } });
  });
}

export const encryption = (services: Services): Feature => ({
  start: () => requireNeededKeys(services),
  routes: [
    route(operations.setEncryption, async ({ caller, params, query }) => {
      if (params.workspace_id.toLowerCase() !== caller.workspaceId) fail(403, 'Forbidden');
      await setEncryption(services, caller, query.enabled);
      return { orgId: caller.workspaceId, encryptionEnabled: query.enabled };
    }),
  ],
});
