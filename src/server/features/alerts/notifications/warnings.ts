import { day, minute } from '../../../platform/clock.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { formatSize } from '../../../platform/sizes.js';
import { planOf } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import { type Notice, notify } from './notify.js';

const storageSubject = 'storage';

/** Of several nodes that notice the same thing, the one that inserts the row tells. */
function warnOnce(services: Services, subject: string, notice: Notice): Promise<void> {
  return services.db.write(async (tx) => {
    const given = tx.insertInto('warnings_given').values({ workspace_id: notice.workspaceId, subject });
    const added = await given
      .onConflict((conflict) => conflict.doNothing())
      .returning('subject')
      .execute();
    if (added.length > 0) await notify(services, tx, notice);
  });
}

/** Warns at 90%, and again only after a fall below 80%. */
async function warnOfStorage(services: Services): Promise<void> {
  const { db } = services;
  const workspaces = await db.read
    .selectFrom('workspaces')
    .leftJoin('warnings_given', (join) => join.onRef('workspace_id', '=', 'id').on('subject', '=', storageSubject))
    .select(['id', 'plan', 'billing_status', 'period_end', 'upload_limit_bytes', 'used_bytes', 'subject'])
    .where('deleted_at', 'is', null)
    .execute();
  for (const workspace of workspaces) {
    const used = workspace.used_bytes;
    const limit = planOf(services, workspace).storageBytes;
    if (workspace.subject && used < limit * 0.8) {
      await db.write((tx) =>
        tx
          .deleteFrom('warnings_given')
          .where('workspace_id', '=', workspace.id)
          .where('subject', '=', storageSubject)
          .execute(),
      );
    } else if (!workspace.subject && used > 0 && used >= limit * 0.9) {
      await warnOnce(services, storageSubject, {
        workspaceId: workspace.id,
        kind: 'storage.nearly_full',
        title: 'Storage is nearly full',
        body: `${formatSize(used)} of ${formatSize(limit)} are in use. Old revisions and the trash count too.`,
        path: '/settings/usage',
      });
    }
  }
}

/** A week ahead, or halfway through the life of a shorter-lived key. */
async function warnOfExpiringKeys(services: Services): Promise<void> {
  const now = services.clock.now();
  const keys = await services.db.read
    .selectFrom('api_keys')
    .select(['id', 'workspace_id', 'name', 'created_at', 'expires_at'])
    .$narrowType<{ expires_at: number }>()
    .where('revoked_at', 'is', null)
    .where('expires_at', '>', now)
    .where('expires_at', '<=', now + 7 * day)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('warnings_given as given')
            .select('subject')
            .whereRef('given.workspace_id', '=', 'api_keys.workspace_id')
            .whereRef('subject', '=', 'api_keys.id'),
        ),
      ),
    )
    .execute();
  for (const key of keys.filter(({ created_at, expires_at }) => now >= (created_at + expires_at) / 2)) {
    await warnOnce(services, key.id, {
      workspaceId: key.workspace_id,
      kind: 'api_key.expiring',
      title: 'An API key is about to expire',
      body: `The key “${key.name}” stops working on ${new Date(key.expires_at).toUTCString()}.`,
      path: '/settings/api-keys',
      resource: { keyId: key.id },
    });
  }
}

export const warningChores = (services: Services): Chore[] => [
  { name: 'warn-of-storage', every: minute, run: () => warnOfStorage(services) },
  { name: 'warn-of-expiring-keys', every: 10 * minute, run: () => warnOfExpiringKeys(services) },
];
