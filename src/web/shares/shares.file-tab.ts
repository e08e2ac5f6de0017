import type { FileTab } from '../app/index.js';

export default {
  slug: 'shares',
  label: 'Shares',
  order: 28,
  load: () => import('./shares-tab.js'),
} satisfies FileTab;
