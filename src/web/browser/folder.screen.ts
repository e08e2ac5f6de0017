import type { Screen } from '../app/index.js';

export default { path: '/buckets/:bucketId', load: () => import('./folder-screen.js') } satisfies Screen;
