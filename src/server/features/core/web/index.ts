import { fail } from '../../../http/errors.js';
import type { Feature, Services } from '../../feature.js';
import { sendDashboard } from './pages.js';
import { sendStaticFile } from './static-files.js';

export { type PublicPage, sendPublicPage } from './pages.js';

/** Paths of programs and of files, such as `/robots.txt`, are not screens. */
const notAScreen = /^\/api$|^\/\.well-known\/|\.\w+$/;

export const web = (services: Services): Feature => ({
  mounts: [
    { origin: 'base', prefix: '/static/', handle: sendStaticFile },
    {
      origin: 'base',
      prefix: '/',
      handle(request, response) {
        const [path = ''] = (request.url as string).split('?');
        if (notAScreen.test(path)) fail(404, 'Not Found');
        return sendDashboard(services, response);
      },
    },
  ],
});
