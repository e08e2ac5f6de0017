import type { ServerResponse } from 'node:http';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { deviceOf, startSession } from '../accounts/index.js';
import { writeLocked } from '../workspaces/index.js';
import { admit } from './admit.js';
import { type Attempt, consumeAttempt, saveAttempt } from './attempt.js';
import { findConfiguration } from './configuration.js';
import { identityOf } from './identity.js';
import { beginAtProvider, finishAtProvider } from './provider.js';
import type { SsoRow } from './tables.js';

export async function getEnabled(db: Reader, workspaceId: string): Promise<SsoRow> {
  const row = await findConfiguration(db, workspaceId);
  return row?.enabled ? row : fail(404, 'Single sign-on is not enabled for this workspace');
}

/** Sets the attempt's cookie, and resolves with where the browser must go. */
export async function beginSignIn(
  services: Services,
  response: ServerResponse,
  row: SsoRow,
  link: Attempt['link'],
): Promise<string> {
  const { url, checks } = await beginAtProvider(services, row);
  saveAttempt(services, response, { ...checks, workspaceId: row.workspace_id, revision: row.revision, link });
  return url;
}

export async function finishSignIn(
  services: Services,
  response: ServerResponse,
): Promise<{ token: string; workspaceId: string }> {
  const { db, clock, settings } = services;
  const answer = new URL(response.req.url as string, settings.baseUrl).searchParams;
  const attempt = consumeAttempt(services, response.req, response, answer.get('state') ?? '');
  const { workspaceId } = attempt;
  const unchanged = async (reader: Reader) => {
    const row = await getEnabled(reader, workspaceId);
    return row.revision === attempt.revision
      ? row
      : fail(409, 'The single sign-on settings have just changed. Start again.');
  };
  const claims = await finishAtProvider(services, await unchanged(db.read), answer, attempt);
  return writeLocked(db, workspaceId, async (tx, workspace) => {
    const row = await unchanged(tx);
    const user = await admit(services, tx, workspace, identityOf(row, claims), attempt.link);
    if (row.tested_at === null) {
      await tx
        .updateTable('sso_configurations')
        .set({ tested_at: clock.now() })
        .where('workspace_id', '=', workspaceId)
        .execute();
    }
    const { accessToken } = await startSession(services, tx, user, deviceOf(services, response.req), workspaceId);
    return { token: accessToken, workspaceId };
  });
}
