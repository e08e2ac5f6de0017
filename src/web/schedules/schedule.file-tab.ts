import type { FileTab } from '../app/index.js';

export default {
  slug: 'schedule',
  label: 'Schedule',
  order: 60,
  load: () => import('./schedule-tab.js'),
} satisfies FileTab;
