import { type FileTab, isRaster } from '../../app/index.js';

export default {
  slug: 'transform',
  label: 'Transform',
  order: 20,
  when: (file) => isRaster(file.contentType),
  load: () => import('./transform-tab.js'),
} satisfies FileTab;
