import type { Screen } from '../app/index.js';

export default { path: '/files/:assetId/:tab?', load: () => import('./file-screen.js') } satisfies Screen;
