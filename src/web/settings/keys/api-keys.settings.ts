import { KeyRound } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'api-keys',
  label: 'API keys',
  description: 'For scripts, the SDK and the command line. A key belongs to the workspace.',
  icon: KeyRound,
  group: 'Developers',
  order: 90,
  needs: 'workspace:admin',
  load: () => import('./api-keys-page.js'),
} satisfies SettingsPage;
