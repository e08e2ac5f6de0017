import { Send } from 'lucide-react';
import type { FileAction } from '../app/index.js';

export default {
  label: 'Request a new version',
  icon: Send,
  needs: 'assets:write',
  order: 60,
  when: (files) => files.length === 1,
  load: () => import('./new-request-dialog.js'),
} satisfies FileAction;
