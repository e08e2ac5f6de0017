import type { Mount } from '../../../http/route.js';
import { isRaster } from '../../../platform/images/index.js';
import { type PublicPage, sendPublicPage } from '../../core/web/index.js';
import type { Services } from '../../feature.js';
import { findPublished, hasExpired } from './admit.js';
import { portalUrlOf, previewPathOf, resolveBranding } from './present.js';
import { listShownItems } from './queries.js';

/** The head is all that a link preview reads. Behind a password it tells only whose portal this is. */
async function describe(services: Services, slug: string): Promise<Omit<PublicPage, 'page'>> {
  const published = await findPublished(services, slug);
  if (!published) return { status: 404, title: 'This link does not work', props: { slug, refusal: 404 } };
  const { collection, workspace } = published;
  const branding = resolveBranding(services, workspace, collection);
  const imageUrls = branding.logoUrl ? [branding.logoUrl] : [];
  if (hasExpired(services, collection)) {
    return { status: 410, title: 'This link has expired', imageUrls, props: { slug, branding, refusal: 410 } };
  }
  const meta = { 'og:type': 'website', 'og:site_name': branding.name, 'og:url': portalUrlOf(services, collection) };
  if (collection.access_mode === 'password') {
    return { title: `Files from ${branding.name}`, meta, imageUrls, props: { slug, branding, refusal: 401 } };
  }
  const cover = (await listShownItems(services.db.read, collection.id)).find(({ mime }) => isRaster(mime));
  const picture = cover && {
    'og:image': `${services.settings.portalUrl}${previewPathOf(collection, cover)}?thumbnail=true`,
  };
  return {
    title: collection.name,
    description: collection.description,
    indexable: collection.noindex === 0,
    meta: { ...meta, ...picture, 'twitter:card': cover ? 'summary_large_image' : 'summary' },
    imageUrls,
    props: { slug, branding },
  };
}

export const portalPage = (services: Services): Mount => ({
  origin: 'base',
  prefix: '/c/',
  async handle(request, response) {
    const [, slug = ''] = /^\/c\/([a-z0-9-]+)\/?(?:\?|$)/.exec(request.url ?? '') ?? [];
    await sendPublicPage(services, response, { page: 'portal', ...(await describe(services, slug)) });
  },
});
