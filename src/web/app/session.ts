import { type ApiError, type Client, createClient } from '../../sdk/index.js';
import { bindQueries, queryClient } from '../lib/queries.js';
import { persistedStore } from '../lib/storage.js';
import { closeDialogs, createStore } from '../ui/index.js';

/** Empty when signed out. */
export const token = persistedStore<string>('token', '', true);
/** Each tab keeps its own; a new one begins in the last that was chosen. */
export const workspaceId = persistedStore<string>('workspace', '');
/** Set once the workspace has refused this session for not coming through single sign-on. */
export const ssoRequired = createStore(false);

queryClient.getQueryCache().subscribe(({ query }) => {
  if ((query.state.error as ApiError | null)?.code === 'sso_required') ssoRequired.set(true);
});

export function switchWorkspace(id: string): void {
  if (id === workspaceId.get()) return;
  closeDialogs();
  const personal = ['GET /api/auth/me', 'GET /api/workspaces', 'GET /api/server'];
  queryClient.removeQueries({ predicate: ({ queryKey }) => !personal.includes(String(queryKey[0])) });
  ssoRequired.set(false);
  workspaceId.set(id);
}

export const setSession = (accessToken: string): void => token.set(accessToken);

// Also when another tab signs in or out.
token.subscribe(() => {
  closeDialogs();
  queryClient.clear();
  ssoRequired.set(false);
});

/** Reads again who is signed in, and their role in each workspace. */
export function refreshMemberships(): void {
  for (const route of ['GET /api/auth/me', 'GET /api/workspaces'])
    void queryClient.invalidateQueries({ queryKey: [route] }, { cancelRefetch: false });
}

const fetchInSession: typeof fetch = async (url, init) => {
  const response = await fetch(url, init);
  const sent = new Headers(init?.headers).get('authorization');
  if (response.status === 401 && sent === `Bearer ${token.get()}`) setSession('');
  if (response.status === 403) refreshMemberships();
  return response;
};

/** For long work, which must stay in its workspace and can wait out a rate limit. */
export const clientForLongWork = (): Client =>
  createClient({ baseUrl: '', token: token.get(), workspaceId: workspaceId.get(), fetch: fetchInSession });

export const client = createClient({
  baseUrl: '',
  token: token.get,
  workspaceId: workspaceId.get,
  fetch: fetchInSession,
  retry: { retries: 2, maxWaitSeconds: 5 },
});

/** `mutate` is `client.request` followed by a refresh of what is on screen. */
export const { useApi, mutate } = bindQueries(client);

export async function signOut(): Promise<void> {
  // The browser forgets the session even if the server cannot be told.
  await client.request('POST /api/auth/logout').catch(() => undefined);
  setSession('');
}
