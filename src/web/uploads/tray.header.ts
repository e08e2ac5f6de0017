import type { HeaderItem } from '../app/index.js';

export default { order: 0, needs: 'assets:write', load: () => import('./tray.js') } satisfies HeaderItem;
