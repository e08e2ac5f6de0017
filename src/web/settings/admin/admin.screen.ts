import type { Screen } from '../../app/index.js';

export default { path: '/admin', load: () => import('./admin-redirect.js') } satisfies Screen;
