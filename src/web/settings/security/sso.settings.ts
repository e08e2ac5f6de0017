import { Fingerprint } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'sso',
  label: 'Single sign-on',
  description: 'Let people in through your OpenID Connect provider.',
  icon: Fingerprint,
  group: 'Security',
  order: 120,
  needs: 'workspace:admin',
  load: () => import('./sso-page.js'),
} satisfies SettingsPage;
