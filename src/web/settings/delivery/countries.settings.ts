import { MapPin } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'countries',
  label: 'Countries',
  description: 'Where links and collections can be opened. The API and S3 are not affected.',
  icon: MapPin,
  group: 'Delivery',
  order: 80,
  needs: 'workspace:admin',
  load: () => import('./countries-page.js'),
} satisfies SettingsPage;
