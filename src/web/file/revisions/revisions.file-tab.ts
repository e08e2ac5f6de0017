import type { FileTab } from '../../app/index.js';

export default {
  slug: 'revisions',
  label: 'Revisions',
  order: 10,
  load: () => import('./revisions-tab.js'),
} satisfies FileTab;
