import { Globe } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/site-imports/*',
  nav: { label: 'Import a site', icon: Globe, group: 'Workflows' },
  order: 40,
  load: () => import('./site-imports-screen.js'),
} satisfies Screen;
