import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WorkspaceCaller } from '../../../http/caller.js';
import { ApiError } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import { MiB } from '../../../platform/sizes.js';
import { perServer, type Services } from '../../feature.js';
import { toUploadSession } from './sessions.js';

const pollInterval = 1.5 * second;
const keepaliveInterval = 15 * second;
/** Each poll looks this far behind the last, for commits that were slow and nodes whose clocks are. */
const overlap = 5 * second;
const mostStreams = 100;
const mostUnread = 4 * MiB;

/** The open streams of this node, each with its workspace. */
const streamsOf = perServer(() => new Map<AbortController, string>());

export function endEventStreams(services: Services): void {
  for (const stream of streamsOf(services).keys()) stream.abort();
}

/** Changes are read from the database, so it makes no difference which node made them. */
export async function streamUploadEvents(
  services: Services,
  caller: WorkspaceCaller,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const streams = streamsOf(services);
  if ([...streams.values()].filter((id) => id === caller.workspaceId).length >= mostStreams) {
    const message = `A workspace may have ${mostStreams} event streams open`;
    throw new ApiError(429, { code: 'event_stream_limit_reached', message }, { 'Retry-After': '15' });
  }
  response.writeHead(200, {
    'Content-Type': 'text/event-stream; charset=utf-8',
    'Cache-Control': 'no-store, no-transform',
    'X-Accel-Buffering': 'no',
    Connection: 'close',
  });
  if (request.method === 'HEAD' || request.socket.destroyed) return void response.end();
  response.flushHeaders();
  const stream = new AbortController();
  streams.set(stream, caller.workspaceId);
  response.once('close', () => stream.abort());
  try {
    await relay(services, caller, response, stream.signal);
  } catch (error) {
    if (!stream.signal.aborted) services.log.warn({ err: error }, 'an event stream ended early');
  } finally {
    streams.delete(stream);
    if (response.writableNeedDrain) response.destroy();
    else response.end();
  }
}

async function relay(
  services: Services,
  caller: WorkspaceCaller,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const { db, clock } = services;
  let sent = new Set<string>();
  let polledAt = clock.elapsed();
  let wroteAt = polledAt;
  while (response.writableLength < mostUnread && (await isStillAllowed(services, caller))) {
    // Counted back from the present, so that a clock which has stepped back hides nothing.
    const since = clock.now() - Math.ceil(clock.elapsed() - polledAt) - overlap;
    polledAt = clock.elapsed();
    const changed = await db.read
      .selectFrom('upload_sessions')
      .selectAll()
      .where('workspace_id', '=', caller.workspaceId)
      .where('updated_at', '>=', since)
      .orderBy('updated_at')
      .execute();
    const events = changed.map((row) => JSON.stringify({ type: 'upload.updated', upload: toUploadSession(row) }));
    const news = events.filter((event) => !sent.has(event)).map((event) => `event: upload.updated\ndata: ${event}\n\n`);
    sent = new Set(events);
    if (news.length > 0 || polledAt - wroteAt >= keepaliveInterval) {
      response.write(news.join('') || ': keepalive\n\n');
      wroteAt = polledAt;
    }
    await sleep(pollInterval, undefined, { signal });
  }
}

/** A stream outlives the check that opened it, and must not outlive its credential. */
async function isStillAllowed({ db, clock }: Services, caller: WorkspaceCaller): Promise<boolean> {
  const credential = await (caller.role === 'api_key'
    ? db.read
        .selectFrom('api_keys')
        .select('expires_at')
        .where('id', '=', caller.keyId)
        .where('revoked_at', 'is', null)
        .executeTakeFirst()
    : db.read
        .selectFrom('sessions')
        .innerJoin('members', 'members.user_id', 'sessions.user_id')
        .select('sessions.expires_at')
        .where('sessions.id', '=', caller.sessionId)
        .where('members.workspace_id', '=', caller.workspaceId)
        .executeTakeFirst());
  return credential !== undefined && (credential.expires_at ?? Number.POSITIVE_INFINITY) > clock.now();
}
