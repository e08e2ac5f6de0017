import { clearJobFolders } from '../../platform/sandbox/index.js';
import type { Feature, Services } from '../feature.js';

export const conversions = (services: Services): Feature => ({
  chores: [clearJobFolders(services.settings.dataDir)],
});
