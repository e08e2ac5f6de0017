import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

export const client = { clientId: 'holdfast', clientSecret: 'a secret & its + signs' };
const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });

/** A real OpenID provider on loopback. It signs in whoever `person` holds the claims of, and refuses if that is null. */
export async function startIdentityProvider(redirectUri, { slash = '', options = {} } = {}) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const idp = {
    host,
    issuer: `http://${host}${slash}`,
    person: null,
    stop: () => void server.close().closeAllConnections(),
  };
  const provider = new Provider(idp.issuer, {
    clients: [{ client_id: client.clientId, client_secret: client.clientSecret, redirect_uris: [redirectUri] }],
    claims: { email: ['email', 'email_verified', 'xms_edov'], profile: ['name'] },
    pkce: { required: () => true },
    jwks: { keys: [key] },
    cookies: { keys: ['test'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600, AuthorizationCode: 600 },
    findAccount: (_context, accountId) => ({ accountId, claims: () => idp.person }),
    ...options,
  });
  async function outcome() {
    if (!idp.person) return { error: 'access_denied', error_description: 'The person said no' };
    const grant = new provider.Grant({ accountId: idp.person.sub, clientId: client.clientId });
    grant.addOIDCScope('openid email profile');
    return { login: { accountId: idp.person.sub }, consent: { grantId: await grant.save() } };
  }
  const answer = provider.callback();
  server.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return answer(request, response);
    await provider.interactionFinished(request, response, await outcome());
  });
  return idp;
}

/** Follows redirects with cookies, as a browser does. */
export class Visitor {
  #cookies = new Map();

  constructor(headers = {}) {
    this.headers = headers;
  }

  async fetch(url, { headers, ...options } = {}) {
    const Cookie = [...this.#cookies.values()].join('; ');
    const response = await fetch(url, {
      ...options,
      redirect: 'manual',
      headers: { ...this.headers, ...headers, Cookie },
    });
    for (const [pair] of response.headers.getSetCookie().map((cookie) => cookie.split(';')))
      this.#cookies.set(pair.split('=')[0], pair);
    return response;
  }

  /** Resolves with the first address whose path is `path`, without opening it. */
  async followUntil(start, path) {
    let url = new URL(start);
    while (url.pathname !== path) {
      const response = await this.fetch(url, { headers: { Accept: 'text/html' } });
      const location = response.headers.get('location');
      const text = await response.text();
      if (!location) throw new Error(`${url.pathname} gave ${response.status}: ${text}`);
      url = new URL(location, url);
    }
    return url;
  }

  /** Resolves with what the dashboard would be handed: `{token, workspaceId}` or `{error}`. */
  async signIn(start) {
    return Object.fromEntries(new URLSearchParams((await this.followUntil(start, '/sso')).hash.slice(1)));
  }
}
