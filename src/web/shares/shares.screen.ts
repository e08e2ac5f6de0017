import { Send } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/shares/*',
  nav: { label: 'Shares', icon: Send, group: 'Library' },
  order: 11,
  load: () => import('./shares-screen.js'),
} satisfies Screen;
