import { Bell } from 'lucide-react';
import type { SettingsPage } from '../app/index.js';

export default {
  slug: 'notifications',
  label: 'Notifications',
  description: 'How news from this workspace reaches you.',
  icon: Bell,
  group: 'Personal',
  order: 150,
  load: () => import('./notifications-page.js'),
} satisfies SettingsPage;
