import { useMemo } from 'react';
import { ApiError } from '../../sdk/index.js';
import { client, refresh } from '../lib/anonymous.js';
import { saveUrl } from '../lib/save-url.js';
import { useTabValue } from '../portal/use-tab-value.js';
import type { ShownFile, Visit } from '../portal/visit.js';

/** As long as the server repeats a download for nothing. */
const repeatableFor = 3_600_000;

/** A download that this tab has asked for. Asking again with its key takes no second use. */
export interface PendingDownload {
  key: string;
  /** Which bytes it is for. */
  subject: string;
  name: string;
  assetId: string | undefined;
  at: number;
}

/** Not `randomUUID`, which plain HTTP on an intranet lacks. */
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function useShareVisit(token: string, access: string | undefined, isLimited: boolean) {
  const [stored = '[]', store] = useTabValue(`downloads.${token}`);
  return useMemo(() => {
    const asked = (JSON.parse(stored) as PendingDownload[]).filter(({ at }) => at > Date.now() - repeatableFor);
    const urlOf = ({ id, version }: ShownFile, query = {}) => {
      const search = { ...query, v: String(version), ...(id && { assetId: id }), ...(access && { access }) };
      return `/api/public/shares/${token}/preview?${new URLSearchParams(search)}`;
    };

    /** It is noted before it is sent, so that a second click, a lost answer or a reload costs nothing. */
    async function fetchOnce(wanted: PendingDownload): Promise<void> {
      const others = asked.filter(({ key }) => key !== wanted.key);
      store(JSON.stringify([...others, wanted]));
      try {
        const options = { query: { access }, headers: { 'Idempotency-Key': wanted.key } };
        saveUrl((await client.publicShares.startDownload(token, { assetId: wanted.assetId }, options)).url);
      } catch (error) {
        if (error instanceof ApiError && error.status === 410) store(JSON.stringify(others));
        throw error;
      } finally {
        void refresh();
      }
    }

    const visit: Visit = {
      thumbnailOf: (item) => urlOf(item, { thumbnail: true }),
      previewOf: isLimited ? undefined : urlOf,
      streamOf: isLimited ? undefined : (item) => urlOf(item, { stream: true }),
      download(item) {
        const subject = item ? `${item.id} ${item.version}` : 'all';
        const fresh = {
          key: newKey(),
          subject,
          name: item?.name ?? 'All files',
          assetId: item?.id || undefined,
          at: Date.now(),
        };
        return fetchOnce(asked.find((earlier) => earlier.subject === subject) ?? fresh);
      },
    };
    return { visit, asked, repeat: fetchOnce };
  }, [token, access, isLimited, stored, store]);
}
