import { Building2 } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'workspace',
  label: 'General',
  description: 'The workspace’s name, look and ownership.',
  icon: Building2,
  group: 'Workspace',
  order: 10,
  load: () => import('./workspace-page.js'),
} satisfies SettingsPage;
