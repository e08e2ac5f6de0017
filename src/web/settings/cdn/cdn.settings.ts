import { Cloud } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'cdn',
  label: 'CDN',
  description: 'Clear a CDN’s copies as soon as a file is replaced, deleted or made private.',
  icon: Cloud,
  group: 'Delivery',
  order: 75,
  needs: 'workspace:admin',
  load: () => import('./cdn-page.js'),
} satisfies SettingsPage;
