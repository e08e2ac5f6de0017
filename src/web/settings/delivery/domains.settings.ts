import { Globe } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'domains',
  label: 'Domains',
  description: 'Serve files from a host name of your own.',
  icon: Globe,
  group: 'Delivery',
  order: 70,
  needs: 'workspace:admin',
  load: () => import('./domains-page.js'),
} satisfies SettingsPage;
