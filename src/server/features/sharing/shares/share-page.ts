import type { Mount } from '../../../http/route.js';
import { type PublicPage, sendPublicPage } from '../../core/web/index.js';
import type { Services } from '../../feature.js';
import { closedMessages, findByToken } from './admit.js';
import { titleOf } from './queries.js';

/** The head is all that a link preview reads. Behind a password it tells only who has sent this. */
async function describe(services: Services, token: string): Promise<Omit<PublicPage, 'page'>> {
  const share = await findByToken(services, token);
  if (!share) return { status: 404, title: 'This link does not work', props: { token } };
  const { status, sender } = share;
  const props = { token, sender };
  if (status !== 'open') return { status: 410, title: closedMessages[status], props };
  const title = share.password_hash === null ? titleOf(share) : `Files from ${sender}`;
  return { title, meta: { 'og:type': 'website', 'og:site_name': sender }, props };
}

export const sharePage = (services: Services): Mount => ({
  origin: 'base',
  prefix: '/s/',
  async handle(request, response) {
    const [, token = ''] = /^\/s\/([\w-]+)\/?(?:\?|$)/.exec(request.url ?? '') ?? [];
    await sendPublicPage(services, response, { page: 'share', ...(await describe(services, token)) });
  },
});
