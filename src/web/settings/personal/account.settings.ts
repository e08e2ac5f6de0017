import { UserRound } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'account',
  label: 'Account',
  description: 'Your name and password, in every workspace.',
  icon: UserRound,
  group: 'Personal',
  order: 140,
  load: () => import('./account-page.js'),
} satisfies SettingsPage;
