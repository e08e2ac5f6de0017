import { Tag } from 'lucide-react';
import type { FileAction } from '../app/index.js';

export default {
  label: 'Tag',
  icon: Tag,
  needs: 'assets:write',
  order: 10,
  load: () => import('./tag-dialog.js'),
} satisfies FileAction;
