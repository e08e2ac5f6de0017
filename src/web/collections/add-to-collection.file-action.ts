import { Images } from 'lucide-react';
import type { FileAction } from '../app/index.js';

export default {
  label: 'Add to a collection',
  icon: Images,
  needs: 'assets:write',
  order: 50,
  load: () => import('./add-dialog.js'),
} satisfies FileAction;
