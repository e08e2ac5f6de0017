import { Inbox } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/review',
  nav: { label: 'Review', icon: Inbox, group: 'Workflows' },
  order: 20,
  load: () => import('./review-screen.js'),
} satisfies Screen;
