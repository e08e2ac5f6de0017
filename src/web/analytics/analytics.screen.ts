import { ChartColumn } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/analytics/*',
  nav: { label: 'Analytics', icon: ChartColumn, group: 'Workspace' },
  needs: 'analytics:read',
  order: 800,
  load: () => import('./analytics-screen.js'),
} satisfies Screen;
