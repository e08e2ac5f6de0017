import type { IncomingMessage, ServerResponse } from 'node:http';
import { fail } from '../../../http/errors.js';
import { sendRepresentation } from '../../../http/send-bytes.js';
import { minute } from '../../../platform/clock.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import { representRevision, revisionUrlFor } from '../../links/delivery/index.js';
import { inertHeaders } from '../archives/index.js';
import { countActivity } from './activity.js';
import { getItem, hiddenReasonOf } from './queries.js';
import type { CollectionRow } from './tables.js';

const urlLife = 5 * minute;

/** A download that is resumed, or fetched in pieces, counts once. */
const beginsDownload = ({ method, headers }: IncomingMessage): boolean =>
  method === 'GET' && !/^bytes=(?!0-)/.test(headers.range ?? '');

export async function sendItem(
  services: Services,
  response: ServerResponse,
  collection: CollectionRow,
  itemId: string,
  { download = false, thumbnail = false, stream = false, redirect = false },
): Promise<void> {
  const item = await getItem(services.db.read, collection.id, itemId);
  const hidden = hiddenReasonOf(item);
  if (hidden === 'unpublished') fail(404, 'Collection item not found');
  if (hidden) fail(409, 'The file has not passed scanning');
  const options = { audience: 'public', download, thumbnail, stream } as const;
  const count = async () => {
    if (download && beginsDownload(response.req)) await countActivity(services, collection.id, { downloads: 1 });
  };

  if (item.wrapped_key === null || thumbnail || stream || redirect) {
    const life = Math.min(urlLife, (collection.expires_at ?? Number.POSITIVE_INFINITY) - services.clock.now());
    const Location = revisionUrlFor(services, item, options, life);
    await count();
    return void response.writeHead(307, { Location, 'Cache-Control': 'no-store', 'Content-Length': 0 }).end();
  }

  const claim = { assetId: item.file_id, version: item.number, ...options };
  const content = await representRevision(services, claim, services.clients.subjectOf(response.req));
  // Names and values alternate, so both of a pair are judged by its name.
  const kept = content.headers.filter((_, index, all) => !((all[index - (index % 2)] as string) in inertHeaders));
  const headers = [...kept, ...Object.entries(inertHeaders).flat()];
  await count();
  await sendRepresentation(services.blobs, response, { ...content, headers }, (bytes) =>
    deliveryMeter(services).add(collection.workspace_id, bytes),
  );
}
