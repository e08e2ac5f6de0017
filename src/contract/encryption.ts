import { z } from 'zod';
import { access } from './access.js';
import { id, queryBoolean } from './common.js';
import { operation } from './operation.js';

export const encryptionOperations = {
  setEncryption: operation({
    method: 'POST',
    path: '/api/orgs/{workspace_id}/encryption',
    summary: 'Turn the encryption of new originals on or off',
    description: 'Revisions that are already stored stay as they are, either way.',
    access: access.adminSession,
    scope: 'workspace:admin',
    cost: 'write',
    query: z.object({ enabled: queryBoolean }),
    response: z.object({ orgId: id, encryptionEnabled: z.boolean() }),
    errors: { 503: 'The server has no encryption key.' },
  }),
};
