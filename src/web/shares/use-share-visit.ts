import { useMemo } from 'react';
import { parseTimestamp } from '../../sdk/index.js';
import { client, refresh } from '../lib/anonymous.js';
import { saveUrl } from '../lib/save-url.js';
import { useTabValue } from '../portal/use-tab-value.js';
import type { ShownFile, Visit } from '../portal/visit.js';

/** A download that the visitor has spent a use on, and may repeat until it expires. */
export interface Grant {
  /** Which bytes it opens. */
  subject: string;
  name: string;
  url: string;
  expiresAt: string;
}

const stillWorks = ({ url }: Grant): Promise<boolean> =>
  fetch(url, { method: 'HEAD' }).then(
    ({ ok }) => ok,
    () => false,
  );

export function useShareVisit(token: string, access: string | undefined, isLimited: boolean) {
  const [stored = '[]', store] = useTabValue(`grants.${token}`);
  return useMemo(() => {
    const grants = (JSON.parse(stored) as Grant[]).filter(({ expiresAt }) => parseTimestamp(expiresAt) > Date.now());
    const urlOf = ({ id, version }: ShownFile, query = {}) => {
      const search = { ...query, v: String(version), ...(id && { assetId: id }), ...(access && { access }) };
      return `/api/public/shares/${token}/preview?${new URLSearchParams(search)}`;
    };

    /** A second click, or a download that broke off, costs no second use. */
    async function download(item?: ShownFile): Promise<void> {
      const subject = item ? `${item.id} ${item.version}` : 'all';
      const earlier = grants.find((grant) => grant.subject === subject);
      if (earlier && (await stillWorks(earlier))) return saveUrl(earlier.url);
      try {
        const body = { assetId: item?.id || undefined };
        const { url, expiresAt } = await client.publicShares.startDownload(token, body, { query: { access } });
        const grant = { subject, name: item?.name ?? 'All files', url, expiresAt };
        if (isLimited) store(JSON.stringify([...grants.filter((other) => other !== earlier), grant]));
        saveUrl(url);
      } finally {
        void refresh();
      }
    }

    const visit: Visit = {
      download,
      thumbnailOf: (item) => urlOf(item, { thumbnail: true }),
      previewOf: isLimited ? undefined : urlOf,
    };
    return { visit, grants };
  }, [token, access, isLimited, stored, store]);
}
