import { CloudDownload } from 'lucide-react';
import type { Screen } from '../app/index.js';

export default {
  path: '/imports/*',
  nav: { label: 'Import files', icon: CloudDownload, group: 'Workflows' },
  order: 39,
  load: () => import('./imports-screen.js'),
} satisfies Screen;
