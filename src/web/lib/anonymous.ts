// What a public page needs to call the API without a credential.
import { createClient } from '../../sdk/index.js';
import { bindQueries } from './queries.js';

export { pageContext } from './context.js';
export { refresh, useAction } from './queries.js';

export const client = createClient({ baseUrl: '', retry: { retries: 2, maxWaitSeconds: 5 } });
export const { useApi, mutate } = bindQueries(client);
