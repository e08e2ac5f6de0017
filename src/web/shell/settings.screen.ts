import { Settings } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/settings/:slug?/*',
  nav: { label: 'Settings', icon: Settings, group: 'Workspace' },
  order: 900,
  load: () => import('./settings-screen.js'),
} satisfies Screen;
