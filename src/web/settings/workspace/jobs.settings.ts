import { ListChecks } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'jobs',
  label: 'Background jobs',
  description: 'Work that is waiting, running or has failed.',
  icon: ListChecks,
  group: 'Workspace',
  order: 50,
  load: () => import('./jobs-page.js'),
} satisfies SettingsPage;
