import { Server } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'admin',
  label: 'Administration',
  description: 'Every workspace and account on this server.',
  icon: Server,
  group: 'Server',
  order: 160,
  needs: 'operator',
  load: () => import('./admin-page.js'),
} satisfies SettingsPage;
