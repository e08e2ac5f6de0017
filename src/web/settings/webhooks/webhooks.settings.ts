import { Webhook } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'webhooks',
  label: 'Webhooks',
  description: 'Tell a program or a chat channel what happens here.',
  icon: Webhook,
  group: 'Developers',
  order: 110,
  needs: 'workspace:admin',
  load: () => import('./webhooks-page.js'),
} satisfies SettingsPage;
