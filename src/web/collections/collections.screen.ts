import { Images } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/collections/*',
  nav: { label: 'Collections', icon: Images, group: 'Library' },
  order: 12,
  load: () => import('./collections-screen.js'),
} satisfies Screen;
