import { HardDrive } from 'lucide-react';
import type { SettingsPage } from '../../app/index.js';

export default {
  slug: 's3-keys',
  label: 'S3 keys',
  description: 'For rclone and other S3 tools. These keys are yours, and act with your role.',
  icon: HardDrive,
  group: 'Developers',
  order: 100,
  load: () => import('./s3-keys-page.js'),
} satisfies SettingsPage;
