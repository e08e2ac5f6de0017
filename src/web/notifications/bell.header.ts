import type { HeaderItem } from '../app/index.js';

export default { order: 10, load: () => import('./bell.js') } satisfies HeaderItem;
