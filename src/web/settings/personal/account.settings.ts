import { UserRound } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'account',
  label: 'Account',
  description: 'Your name, how you sign in, and your sessions, in every workspace.',
  icon: UserRound,
  group: 'Personal',
  order: 140,
  load: () => import('./account-page.js'),
} satisfies SettingsPage;
