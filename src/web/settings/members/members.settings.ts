import { Users } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'members',
  label: 'Members',
  description: 'Who can open this workspace, and what they may do.',
  icon: Users,
  group: 'Workspace',
  order: 20,
  load: () => import('./members-page.js'),
} satisfies SettingsPage;
