import { fail } from '../../http/errors.js';
import type { Mount } from '../../http/route.js';
import { sendPublicPage } from '../core/web/index.js';
import type { Services } from '../feature.js';
import { readCatalog } from './limits.js';

export const convertPage = (services: Services): Mount => ({
  origin: 'base',
  prefix: '/convert',
  async handle(request, response) {
    if (!/^\/convert\/?(\?|$)/.test(request.url ?? '')) fail(404, 'Not Found');
    await sendPublicPage(services, response, {
      page: 'convert',
      title: 'Convert files',
      description: 'Turn a file into another format.',
      props: { catalog: await readCatalog(services) },
    });
  },
});
