import { SquareCode } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/widgets/*',
  nav: { label: 'Widgets', icon: SquareCode, group: 'Workflows' },
  order: 22,
  load: () => import('./widgets-screen.js'),
} satisfies Screen;
