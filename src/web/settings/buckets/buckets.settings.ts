import { Box } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'buckets',
  label: 'Buckets',
  description: 'What each bucket accepts, keeps and serves.',
  icon: Box,
  group: 'Workspace',
  order: 30,
  load: () => import('./buckets-page.js'),
} satisfies SettingsPage;
