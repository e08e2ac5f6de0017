import { Crop } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 'presets',
  label: 'Image presets',
  description: 'Name a size and format once, then use it in any image link.',
  icon: Crop,
  group: 'Delivery',
  order: 60,
  load: () => import('./presets-page.js'),
} satisfies SettingsPage;
