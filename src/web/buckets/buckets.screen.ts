import { Files } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/buckets',
  nav: { label: 'Files', icon: Files, group: 'Library' },
  order: 0,
  load: () => import('./buckets-screen.js'),
} satisfies Screen;
