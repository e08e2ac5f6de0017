import type { Screen } from '../app/index.js';

export default { path: '/welcome', needs: 'assets:write', load: () => import('./welcome-screen.js') } satisfies Screen;
