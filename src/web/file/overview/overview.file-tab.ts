import type { FileTab } from '../../app/index.js';

export default {
  slug: 'overview',
  label: 'Overview',
  order: 0,
  load: () => import('./overview-tab.js'),
} satisfies FileTab;
