import type { FileTab } from '../app/index.js';

export default {
  slug: 'signed-links',
  label: 'Signed links',
  order: 30,
  load: () => import('./signed-links-tab.js'),
} satisfies FileTab;
