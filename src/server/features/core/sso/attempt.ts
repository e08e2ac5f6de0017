import type { IncomingMessage, ServerResponse } from 'node:http';
import { ssoCallbackPath } from '../../../../contract/sso.js';
import { fail } from '../../../http/errors.js';
import { minute, second } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import type { AuthorizationChecks } from './provider.js';

/** A sign-in in progress. It lives in an encrypted cookie, which ties it to the browser that began it. */
export interface Attempt extends AuthorizationChecks {
  workspaceId: string;
  revision: string;
  /** The password session whose account gets the identity. A link in a URL can be passed on, so it binds one address only. */
  link?: { sessionId: string; ownAddressOnly: boolean } | undefined;
}

const life = 10 * minute;

/** A cookie for each attempt, so that two tabs do not undo each other. */
const cookieName = (state: string) => `holdfast_sso_${state.replace(/\W/g, '').slice(0, 8)}`;

function setCookie({ settings }: Services, response: ServerResponse, state: string, value: string, age: number): void {
  const secure = settings.baseUrl.startsWith('https:') ? '; Secure' : '';
  const attributes = `Path=${ssoCallbackPath}; Max-Age=${age / second}; HttpOnly; SameSite=Lax${secure}`;
  response.setHeader('Set-Cookie', `${cookieName(state)}=${value}; ${attributes}`);
}

export function saveAttempt(services: Services, response: ServerResponse, attempt: Attempt): void {
  const { secrets, clock } = services;
  const sealed = secrets.encrypt(JSON.stringify({ ...attempt, expiresAt: clock.now() + life }));
  // Signed for this purpose too, so that no other encrypted value can pass for an attempt.
  setCookie(services, response, attempt.state, `${sealed}.${secrets.sign('sso attempt', sealed)}`, life);
}

export function consumeAttempt(
  services: Services,
  request: IncomingMessage,
  response: ServerResponse,
  state: string,
): Attempt {
  const { secrets, clock } = services;
  const cookie = new RegExp(`(?:^|; *)${cookieName(state)}=([\\w-]+)\\.([\\w-]+)`);
  const [, sealed = '', signature = ''] = cookie.exec(request.headers.cookie ?? '') ?? [];
  setCookie(services, response, state, '', 0);
  const attempt = secrets.verify('sso attempt', sealed, signature) ? JSON.parse(secrets.decrypt(sealed)) : undefined;
  if (attempt?.state === state && attempt.expiresAt > clock.now()) return attempt;
  return fail(400, 'This sign-in took too long, or began in another browser. Start it again.');
}
