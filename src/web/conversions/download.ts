import type { NewConversion } from '../../contract/conversions.js';
import type { Client } from '../../sdk/index.js';

export const authHeadersOf = ({ accessToken }: NewConversion): { headers: Record<string, string> } => ({
  headers: accessToken ? { 'X-Conversion-Token': accessToken } : {},
});

/** One result as it is, several as a ZIP. Both come as attachments, so the page stays. */
export async function download(client: Client, jobs: NewConversion[]): Promise<void> {
  const [only] = jobs;
  const { url } =
    only && jobs.length === 1
      ? await client.conversions.download(only.id, authHeadersOf(only))
      : await client.conversions.archive({ items: jobs.map(({ id, accessToken }) => ({ id, token: accessToken })) });
  location.assign(url);
}
