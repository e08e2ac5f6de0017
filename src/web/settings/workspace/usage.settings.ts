import { Gauge } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'usage',
  label: 'Plan and usage',
  description: 'What the workspace uses of its allowances.',
  icon: Gauge,
  group: 'Workspace',
  order: 40,
  load: () => import('./usage-page.js'),
} satisfies SettingsPage;
