import { Repeat } from 'lucide-react';
import type { FileAction } from '../app/index.js';

export default {
  label: 'Convert',
  icon: Repeat,
  needs: 'conversions:run',
  load: () => import('./send-to-converter.js'),
} satisfies FileAction;
