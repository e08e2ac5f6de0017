import type { Feature, Services } from '../../feature.js';
import { requirePublicPreset } from './presets.js';
import { deliveryRoutes } from './routes.js';
import { serveLinks } from './serve-link.js';
import { serveTemporaryLinks } from './temporary-links.js';

export { enforcedPreset } from './choose-picture.js';
export { allowAnyOrigin, answerOtherMethod, isGetOrHead } from './methods.js';
export { type DeliveryRecord, deliveryObservers } from './observe.js';
export { publicContentOf } from './public-content.js';
export {
  representRevision,
  representStreamFile,
  revisionUrlFor,
  type TemporaryLink,
  temporaryUrlFor,
  thumbnailUrlFor,
} from './temporary-links.js';

export const delivery = (services: Services): Feature => ({
  routes: deliveryRoutes(services),
  mounts: [...serveLinks(services), serveTemporaryLinks(services)],
  listeners: [requirePublicPreset],
});
