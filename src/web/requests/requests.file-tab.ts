import type { FileTab } from '../app/index.js';

export default {
  slug: 'requests',
  label: 'Requests',
  order: 61,
  load: () => import('./requests-tab.js'),
} satisfies FileTab;
