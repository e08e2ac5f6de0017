import type { ClientAuth, Configuration, CustomFetch } from 'openid-client';
import { ssoCallbackPath } from '../../../../contract/sso.js';
import { ApiError } from '../../../http/errors.js';
import { errorMessage } from '../../../platform/errors.js';
import { type Outbound, OutboundError } from '../../../platform/outbound/index.js';
import type { Services } from '../../feature.js';
import type { SsoRow } from './tables.js';

/** What the provider's answer is checked against. */
export interface AuthorizationChecks {
  state: string;
  nonce: string;
  verifier: string;
}

export type Claims = { iss: string; sub: string } & Record<string, unknown>;

const loadLibrary = () => import('openid-client');

/** The provider names its own endpoints, so each of them goes through the guard too. */
const guardedFetch =
  (outbound: Outbound): CustomFetch =>
  async (url, { method, headers, body, signal }) => {
    const answer = await outbound.request(url, { method, headers, body: body?.toString(), signal });
    const bytes = await answer.bytes();
    return new Response(bytes.length > 0 ? new Uint8Array(bytes) : null, {
      status: answer.status,
      headers: Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]),
    });
  };

async function discover({ outbound, secrets }: Services, row: SsoRow): Promise<Configuration> {
  const oidc = await loadLibrary();
  const issuer = new URL(row.issuer);
  const secret = secrets.decrypt(row.client_secret);
  const authenticate: ClientAuth = (server, ...rest) => {
    const inBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (inBody ? oidc.ClientSecretPost : oidc.ClientSecretBasic)(secret)(server, ...rest);
  };
  return oidc.discovery(issuer, row.client_id, undefined, authenticate, {
    [oidc.customFetch]: guardedFetch(outbound),
    execute: [oidc.enableNonRepudiationChecks, ...(issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [])],
  });
}

/** Gives the most telling cause: the guard's, the provider's own words, or the library's. */
function providerError(error: unknown): never {
  const {
    cause,
    error: code,
    error_description,
  } = error as { cause?: unknown; error?: string; error_description?: string };
  const ours = [error, cause].find((candidate) => candidate instanceof OutboundError);
  const reason = ours?.message ?? error_description ?? code ?? errorMessage(cause instanceof Error ? cause : error);
  throw new ApiError(502, `The sign-in with the identity provider failed: ${reason.slice(0, 300)}`);
}

export async function beginAtProvider(
  services: Services,
  row: SsoRow,
): Promise<{ url: string; checks: AuthorizationChecks }> {
  const oidc = await loadLibrary();
  const checks = { state: oidc.randomState(), nonce: oidc.randomNonce(), verifier: oidc.randomPKCECodeVerifier() };
  try {
    const url = oidc.buildAuthorizationUrl(await discover(services, row), {
      redirect_uri: services.settings.baseUrl + ssoCallbackPath,
      scope: 'openid email profile',
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, checks };
  } catch (error) {
    return providerError(error);
  }
}

export async function finishAtProvider(
  services: Services,
  row: SsoRow,
  answer: URLSearchParams,
  checks: AuthorizationChecks,
): Promise<Claims> {
  const oidc = await loadLibrary();
  try {
    const configuration = await discover(services, row);
    const callback = new URL(`${services.settings.baseUrl}${ssoCallbackPath}?${answer}`);
    const tokens = await oidc.authorizationCodeGrant(configuration, callback, {
      expectedState: checks.state,
      expectedNonce: checks.nonce,
      pkceCodeVerifier: checks.verifier,
    });
    // With a nonce expected, the library has made sure of an ID token.
    const claims = tokens.claims() as Claims;
    const isComplete = 'email' in claims && ('email_verified' in claims || 'xms_edov' in claims);
    if (isComplete || !configuration.serverMetadata().userinfo_endpoint) return claims;
    const profile = await oidc.fetchUserInfo(configuration, tokens.access_token, claims.sub);
    // What the profile says of another address is no proof of this one.
    return claims.email === undefined || claims.email === profile.email ? { ...profile, ...claims } : claims;
  } catch (error) {
    return providerError(error);
  }
}
