import { ApiError } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Validity } from '../../core/link-changes/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { isPublic } from '../../library/files/index.js';
import type { Guard, TokenTarget } from '../signed-links/index.js';
import type { DeliveryContent } from './content.js';
import { type FileLookup, findByPath, findSource } from './find-source.js';
import type { ImagePage } from './image-page.js';
import { splitLinkKey } from './link-key.js';
import { type DeliveryQuery, parseDeliveryQuery, parseStreamQuery } from './parse-query.js';
import type { Playlist } from './playlist.js';
import { representLink } from './represent-link.js';
import { representStream, streamNames } from './represent-stream.js';
import { pinnedUntil } from './stream-pins.js';

export type Outcome = DeliveryContent | ImagePage | Playlist | ApiError;

/** An asset id that no live file has. */
export interface MissingAsset {
  workspaceId: null;
  assetId: string;
}

const byId = /^\/a\/([0-9a-f-]{36})(?:\/[^/]*)?$/i;
const byStream = new RegExp(`^/v/([0-9a-fA-F-]{36})/(${streamNames})$`);
const byPath = /^\/b\/([^/]+)\/(.+)$/;

function decode(segment: string): string | undefined {
  try {
    return segment.includes('%00') ? undefined : decodeURIComponent(segment);
  } catch {
    return undefined;
  }
}

function asRefusal(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  throw error;
}

function readQuery(search: string, isStream: boolean): DeliveryQuery | ApiError {
  try {
    return isStream ? parseStreamQuery(search) : parseDeliveryQuery(search);
  } catch (error) {
    return asRefusal(error);
  }
}

/** The file at a link's path. Without one, the asset id that the path gives, if it gives any. */
async function findAt(db: Reader, path: string, version: number | undefined): Promise<FileLookup | string | undefined> {
  const assetId = (byId.exec(path) ?? byStream.exec(path))?.[1]?.toLowerCase();
  if (assetId) return (await findSource(db, assetId, version)) ?? assetId;
  const [slug, key] = byPath.exec(path)?.slice(1).map(decode) ?? [];
  const found = slug && key ? await findByPath(db, { slug, key, version }) : undefined;
  return found && bucketSettingsOf({ settings: found.bucket_settings }).path_delivery ? found : undefined;
}

/** Until when an outcome holds if no notice comes. */
function lifeOf(outcome: Outcome, now: number): number {
  if (outcome instanceof ApiError) {
    if (outcome.status === 429 || outcome.status >= 500) return 0;
    // A file that cannot be processed may only have run out of time.
    return outcome.status === 422 ? now + second : Number.POSITIVE_INFINITY;
  }
  // Last-Modified is held back to the present until then.
  const modifiedAt = ('modifiedAt' in outcome && outcome.modifiedAt) || 0;
  return modifiedAt > now ? modifiedAt : Number.POSITIVE_INFINITY;
}

/** Undefined for a link that anyone may open. `isForHolder` is for an answer that only a token's holder gets. */
export function guardFor(found: FileLookup, version: number | undefined, isForHolder = false): Guard | undefined {
  const isPrivate = isForHolder || !isPublic(found.visibility, found.is_private);
  const isCurrent = version === undefined || version === found.current_number;
  if (!isCurrent && bucketSettingsOf({ settings: found.bucket_settings }).hide_history)
    return { isPrivate, asksFor: 'hidden history' };
  return isPrivate ? { isPrivate, asksFor: isCurrent ? 'current' : 'history' } : undefined;
}

/** What a URL stands for, worked out once and then shared by every request for it. */
export class Resolution implements TokenTarget {
  readonly workspaceId: string;
  readonly bucketId: string;
  readonly assetId: string;
  /** Unset until a visitor has been let in, so that nobody else can cause a render. */
  outcome: Outcome | undefined;
  /** The work, and then its result, so that a cached link does not hold on to the rows that it was made from. */
  #preparation: ((client: string) => Promise<Outcome>) | Promise<Outcome>;

  constructor(
    found: FileLookup,
    readonly version: number | undefined,
    /** Set where a token is needed. */
    readonly guard: Guard | undefined,
    represent: (client: string) => Promise<Outcome>,
    /** Whether the answer must be looked up again, under the request's `visitorKey`. */
    readonly dependsOnVisitor = false,
  ) {
    this.workspaceId = found.workspace_id;
    this.bucketId = found.bucket_id;
    this.assetId = found.file_id;
    this.#preparation = represent;
  }

  /** `client` is whose turn in the queue a render takes. */
  prepare(client: string): Promise<Outcome> {
    if (typeof this.#preparation === 'function') {
      this.#preparation = this.#preparation(client).then((outcome) => {
        this.outcome = outcome;
        return outcome;
      });
    }
    return this.#preparation;
  }
}

/** Undefined if the key, from `linkKey`, gives no asset id. Refusals for a file are outcomes, so that observers hear of them. */
export async function resolveLink(
  services: Services,
  key: string,
  validity: Validity,
): Promise<Resolution | MissingAsset | undefined> {
  const { path, search, accepted, audience } = splitLinkKey(key);
  const stream = byStream.exec(path)?.[2];
  const query = readQuery(search, stream !== undefined);
  const version = query instanceof ApiError ? undefined : query.version;
  const found = await findAt(services.db.read, path, version);
  // "Not found" names no subject, so any notice outdates it: a restored file, a rename, a new slug.
  if (found === undefined) return undefined;
  if (typeof found === 'string') return { workspaceId: null, assetId: found };
  validity.dependOn(found.file_id, found.bucket_id, found.workspace_id);

  if (query instanceof ApiError) return new Resolution(found, version, undefined, async () => query);
  const pinEnd = query.pin && found.revision_id ? pinnedUntil(services, found.revision_id, query.pin) : undefined;
  if (pinEnd) validity.expireAt(pinEnd);
  // Under a pin, the revision counts as the current one.
  const guard = guardFor(found, pinEnd ? undefined : version, audience === 'holder');
  const holdsToken = guard !== undefined;
  const represent = async (client: string) => {
    try {
      const visitor = { client, accepted, validity, holdsToken };
      const outcome = await (stream
        ? representStream(services, found, { ...query, name: stream, pin: pinEnd ? query.pin : undefined }, visitor)
        : representLink(services, found, query, visitor)
      ).catch(asRefusal);
      validity.expireAt(lifeOf(outcome, services.clock.now()));
      return outcome;
    } catch (error) {
      validity.expireAt(0);
      throw error;
    }
  };
  const isGuarded =
    !holdsToken && !audience && Boolean(bucketSettingsOf({ settings: found.bucket_settings }).public_preset);
  return new Resolution(found, version, guard, represent, isGuarded);
}
