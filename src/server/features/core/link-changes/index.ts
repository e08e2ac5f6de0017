import type { Feature, Services } from '../../feature.js';
import { pruneChanges } from './prune-changes.js';

export { changeLog, keySubject, workspaceWildcard } from './change-log.js';
export { LinkCache, type LinkCacheBounds, type Validity } from './link-cache.js';
export { type LinkChange, raiseLinkChange } from './link-change.js';
export { LinkFeed, linkFeed, maxLinkLag } from './link-feed.js';
export { watchLinks } from './watch-links.js';

export const linkChanges = (services: Services): Feature => ({ chores: [pruneChanges(services)] });
