import type { FileTab } from '../../app/index.js';
import { hasThumbnail } from '../../ui/index.js';

export default {
  slug: 'transform',
  label: 'Transform',
  order: 20,
  when: (file) => hasThumbnail(file.contentType),
  load: () => import('./transform-tab.js'),
} satisfies FileTab;
