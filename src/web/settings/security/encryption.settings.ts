import { ShieldCheck } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'encryption',
  label: 'Encryption and scans',
  description: 'How stored files are protected.',
  icon: ShieldCheck,
  group: 'Security',
  order: 130,
  load: () => import('./encryption-page.js'),
} satisfies SettingsPage;
