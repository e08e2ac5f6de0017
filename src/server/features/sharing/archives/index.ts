import { archiveOperations as operations } from '../../../../contract/archives.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { createArchive, pruneArchives, sendSelection } from './selections.js';

export { archiveNamer, treeNamer } from './archive-names.js';
export { filesBelow, publicContentOf } from './current-files.js';
export { inertHeaders, sendZip, type ZipEntry } from './send-zip.js';

export const archives = (services: Services): Feature => ({
  routes: [
    route(operations.createArchive, ({ caller, body }) => createArchive(services, caller.workspaceId, body)),
    route(operations.downloadArchive, ({ response, params }) => sendSelection(services, response, params.token)),
  ],
  chores: [pruneArchives(services)],
});
