import { ClipboardList } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/requests/*',
  nav: { label: 'Requests', icon: ClipboardList, group: 'Workflows' },
  order: 21,
  load: () => import('./requests-screen.js'),
} satisfies Screen;
