import { referenceOperations as operations } from '../../../contract/reference.js';
import { buildOpenApi } from '../../http/openapi.js';
import { route } from '../../http/route.js';
import { type Feature, perServer, type Services } from '../feature.js';

const documentOf = perServer(({ settings }) => buildOpenApi(settings.baseUrl));

export const reference = (services: Services): Feature => ({
  routes: [route(operations.getOpenApi, async () => documentOf(services))],
});
