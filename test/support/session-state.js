/** Playwright's `storageState` for a browser that is signed in as an API client's session. */
export function signedInState({ baseUrl, headers }) {
  const localStorage = [
    { name: 'holdfast.token', value: headers.Authorization.replace('Bearer ', '') },
    { name: 'holdfast.workspace', value: headers['X-Workspace-Id'] },
  ];
  return { cookies: [], origins: [{ origin: baseUrl, localStorage }] };
}
