import { Repeat } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/conversions',
  nav: { label: 'Convert', icon: Repeat, group: 'Workflows' },
  needs: 'conversions:run',
  order: 30,
  load: () => import('./conversions-screen.js'),
} satisfies Screen;
