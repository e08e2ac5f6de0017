import { client, refresh } from '../lib/anonymous.js';
import { saveUrl } from '../lib/save-url.js';
import type { Visit } from './visit.js';

/** `access` is the token that opened the portal, if it needed one. */
export function portalVisit(slug: string, access: string | undefined): Visit {
  const urlOf = (path: string, query = {}) =>
    `/api/public/collections/${slug}/${path}?${new URLSearchParams({ ...query, ...(access && { access }) })}`;
  return {
    thumbnailOf: ({ id, version }) => urlOf(`items/${id}/preview`, { thumbnail: true, v: version }),
    previewOf: ({ id, version }) => urlOf(`items/${id}/preview`, { redirect: true, v: version }),
    streamOf: ({ id }) => urlOf(`items/${id}/preview`, { stream: true }),
    // Asks first, since a browser that is sent to a refusal shows or saves its JSON.
    async download(item) {
      const url = urlOf(item ? `items/${item.id}/download` : 'archive');
      const { status } = await fetch(url, { method: 'HEAD', redirect: 'manual' });
      if (status >= 400) {
        void refresh();
        // Only the answer to a GET says why.
        const asked = item
          ? client.portals.download(slug, item.id, { access })
          : client.portals.archive(slug, { access });
        await (await asked).body?.cancel();
      }
      saveUrl(url);
    },
  };
}
