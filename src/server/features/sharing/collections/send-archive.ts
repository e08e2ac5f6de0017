import type { ServerResponse } from 'node:http';
import type { Services } from '../../feature.js';
import { archiveNamer, publicContentOf, sendZip, type ZipEntry } from '../archives/index.js';
import { countActivity } from './activity.js';
import { type Item, listShownItems } from './queries.js';
import type { CollectionRow } from './tables.js';

async function* entriesOf(services: Services, items: Item[], client: string): AsyncGenerator<ZipEntry> {
  const nameFor = archiveNamer();
  for (const item of items) {
    const { content, filename } = await publicContentOf(services, item, item.filename ?? item.name, client);
    yield { path: nameFor(filename), modifiedAt: item.revised_at, content };
  }
}

export async function sendArchive(services: Services, response: ServerResponse, collection: CollectionRow) {
  const items = await listShownItems(services.db.read, collection.id);
  await sendZip(services, response, {
    name: collection.name,
    workspaceId: collection.workspace_id,
    entries: entriesOf(services, items, services.clients.subjectOf(response.req)),
    async onBegin() {
      if (items.length > 0) await countActivity(services, collection.id, { downloads: items.length });
    },
  });
}
