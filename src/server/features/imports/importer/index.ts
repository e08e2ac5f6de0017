import { importOperations as operations } from '../../../../contract/imports.js';
import { route } from '../../../http/route.js';
import { on } from '../../../platform/hooks.js';
import { handle } from '../../../platform/jobs/index.js';
import { workspaceClearing } from '../../core/workspaces/index.js';
import type { Feature, Services } from '../../feature.js';
import { cancelImport, createImport, retryImport } from './manage-imports.js';
import { notesOnMap, sendMap } from './maps/write-map.js';
import { listFiles, listImports, mapEntriesOf, toImport } from './present.js';
import { deleteSomeOf, pruneImports } from './prune-imports.js';
import { getImport } from './queries.js';
import { giveUpImport, importJob, runImport } from './run-import.js';

export { cancelImportsOfScan, queueImport } from './manage-imports.js';
export { linkTo, namesOf, toMapEntries } from './maps/entries.js';
export { type MapSource, notesOnMap, sendMap } from './maps/write-map.js';
export { addOrigins } from './origins.js';
export { importEnded } from './queries.js';
export { fileEnded } from './record-outcome.js';
export { type UrlFile, urlFile } from './sources/urls.js';

export function importer(services: Services): Feature {
  const { db } = services;
  const own = ({ caller, params }: { caller: { workspaceId: string }; params: { import_id: string } }) =>
    getImport(db.read, caller.workspaceId, params.import_id);
  const mapOf = async (input: Parameters<typeof own>[0]) => ({ entries: mapEntriesOf(services, await own(input)) });
  return {
    routes: [
      route(operations.createImport, async ({ caller, body }) => toImport(await createImport(services, caller, body))),
      route(operations.listImports, async ({ caller }) => ({ items: await listImports(db.read, caller.workspaceId) })),
      route(operations.getImport, async (input) => toImport(await own(input))),
      route(operations.listImportFiles, async (input) => listFiles(services, await own(input), input.query)),
      route(operations.cancelImport, async ({ caller, params }) =>
        toImport(await cancelImport(services, caller, params.import_id)),
      ),
      route(operations.retryImport, async ({ caller, params, body }) =>
        toImport(await retryImport(services, caller, params.import_id, body)),
      ),
      route(operations.getImportMap, async (input) =>
        sendMap(services, await mapOf(input), input.query, input.response),
      ),
      route(operations.getImportMapNotes, async (input) => notesOnMap(services, await mapOf(input), input.query)),
    ],
    jobs: [
      handle(
        importJob,
        ({ importId }, run) => runImport(services, importId, run),
        (tx, { importId }) => giveUpImport(services, tx, importId),
      ),
    ],
    chores: [pruneImports(services)],
    listeners: [
      on(workspaceClearing, async (tx, { workspaceId }) => {
        const run = await tx
          .selectFrom('imports')
          .select('id')
          .where('workspace_id', '=', workspaceId)
          .limit(1)
          .executeTakeFirst();
        if (run) await deleteSomeOf(tx, run.id);
        return run !== undefined;
      }),
    ],
  };
}
