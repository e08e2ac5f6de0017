import type { FileTab } from '../app/index.js';

export default {
  slug: 'traffic',
  label: 'Traffic',
  order: 40,
  needs: 'analytics:read',
  load: () => import('./traffic-tab.js'),
} satisfies FileTab;
