import { Trash2 } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/trash',
  nav: { label: 'Trash', icon: Trash2, group: 'Library' },
  order: 800,
  load: () => import('./trash-screen.js'),
} satisfies Screen;
