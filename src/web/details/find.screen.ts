import { ListFilter } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/find',
  nav: { label: 'Find files', icon: ListFilter, group: 'Library' },
  order: 10,
  load: () => import('./find-screen.js'),
} satisfies Screen;
