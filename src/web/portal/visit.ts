import { createContext, use } from 'react';
import type { PortalItem } from '../../contract/collections.js';
import { client, refresh } from '../lib/anonymous.js';

/** Which portal this is, and the token that opened it, if it needed one. */
interface Visit {
  slug: string;
  access: string | undefined;
}

export const VisitContext = createContext<Visit>({ slug: '', access: undefined });

/** Browsers cannot draw these, so their thumbnail stands in. */
const undrawable = /^image\/(tiff|hei[cf])$/;

export function useVisit() {
  const { slug, access } = use(VisitContext);
  const urlOf = (path: string, query = {}) =>
    `/api/public/collections/${slug}/${path}?${new URLSearchParams({ ...query, ...(access && { access }) })}`;
  const thumbnailOf = ({ id }: PortalItem) => urlOf(`items/${id}/preview`, { thumbnail: true });

  /** Asks first, since a browser that is sent to a refusal shows or saves its JSON. */
  async function download(item?: PortalItem): Promise<void> {
    const href = urlOf(item ? `items/${item.id}/download` : 'archive');
    const { status } = await fetch(href, { method: 'HEAD', redirect: 'manual' });
    if (status >= 400) {
      void refresh();
      // Only the answer to a GET says why.
      const asked = item
        ? client.portals.download(slug, item.id, { access })
        : client.portals.archive(slug, { access });
      await (await asked).body?.cancel();
    }
    Object.assign(document.createElement('a'), { href, download: '' }).click();
  }

  return {
    download,
    thumbnailOf,
    previewOf: (item: PortalItem) =>
      undrawable.test(item.mime) ? thumbnailOf(item) : urlOf(`items/${item.id}/preview`, { redirect: true }),
  };
}
