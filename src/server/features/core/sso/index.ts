import type { ServerResponse } from 'node:http';
import { ssoOperations as operations } from '../../../../contract/sso.js';
import { ApiError } from '../../../http/errors.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { requirePasswordSession } from '../workspaces/index.js';
import { readConfiguration, saveConfiguration } from './configuration.js';
import { beginSignIn, finishSignIn, getEnabled } from './sign-in.js';
import { testerOf } from './tester.js';

const redirect = (response: ServerResponse, location: string): void =>
  void response
    .writeHead(302, { Location: location, 'Cache-Control': 'no-store', 'Referrer-Policy': 'no-referrer' })
    .end();

export function sso(services: Services): Feature {
  const { db, settings, log, clients } = services;
  // In the fragment, which browsers send to no server.
  const resultPage = (result: Record<string, string>) => `${settings.baseUrl}/sso#${new URLSearchParams(result)}`;
  const errorPage = (response: ServerResponse) => (error: unknown) => {
    if (!(error instanceof ApiError)) throw error;
    log.warn({ client: clients.addressOf(response.req), cause: error.message }, 'single sign-on failed');
    return resultPage({ error: error.message });
  };

  async function start(response: ServerResponse, workspaceId: string, tester: string | undefined): Promise<string> {
    const row = await getEnabled(db.read, workspaceId.toLowerCase());
    const sessionId = testerOf(services, row, tester);
    return beginSignIn(services, response, row, sessionId ? { sessionId, ownAddressOnly: true } : undefined);
  }

  return {
    routes: [
      route(operations.getSso, ({ caller }) => readConfiguration(services, caller)),
      route(operations.setSso, ({ caller, body }) => saveConfiguration(services, caller, body)),
      route(operations.linkSso, async ({ caller, response }) => {
        requirePasswordSession(caller);
        const link = { sessionId: caller.sessionId, ownAddressOnly: false };
        return { url: await beginSignIn(services, response, await getEnabled(db.read, caller.workspaceId), link) };
      }),
      route(operations.startSso, async ({ params, query, header, response }) => {
        const starting = start(response, params.workspace_id, query.tester);
        redirect(
          response,
          await (header('accept')?.includes('text/html') ? starting.catch(errorPage(response)) : starting),
        );
      }),
      route(operations.finishSso, async ({ response }) =>
        redirect(response, await finishSignIn(services, response).then(resultPage, errorPage(response))),
      ),
    ],
  };
}
