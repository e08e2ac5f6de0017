import { ApiError } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { isPublic } from '../../library/files/index.js';
import type { TokenTarget } from '../signed-links/index.js';
import type { DeliveryContent } from './content.js';
import { findByPath, findSource } from './find-source.js';
import type { ImagePage } from './image-page.js';
import { splitLinkKey } from './link-key.js';
import { type DeliveryQuery, parseDeliveryQuery } from './parse-query.js';
import { representLink } from './represent-link.js';

export type Outcome = DeliveryContent | ImagePage | ApiError;

/** What a URL stands for, worked out once and then shared by every request for it. */
export interface Resolution extends TokenTarget {
  workspaceId: string;
  needsToken: boolean;
  /** Unset until a visitor has been let in, so that nobody else can cause a render. */
  outcome: Outcome | undefined;
  prepare(): Promise<Outcome>;
}

/** An asset id that no live file has. */
export interface MissingAsset {
  workspaceId: null;
  assetId: string;
}

const byId = /^\/a\/([0-9a-f-]{36})(?:\/[^/]*)?$/i;
const byPath = /^\/b\/([^/]+)\/(.+)$/;

function decode(segment: string): string | undefined {
  try {
    return segment.includes('%00') ? undefined : decodeURIComponent(segment);
  } catch {
    return undefined;
  }
}

async function assetIdAt(db: Reader, path: string): Promise<string | undefined> {
  const [slug, key] = byPath.exec(path)?.slice(1).map(decode) ?? [];
  if (!slug || !key) return byId.exec(path)?.[1]?.toLowerCase();
  const file = await findByPath(db, slug, key);
  return file && bucketSettingsOf(file).path_delivery ? file.id : undefined;
}

function asRefusal(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  throw error;
}

function readQuery(search: string): DeliveryQuery | ApiError {
  try {
    return parseDeliveryQuery(search);
  } catch (error) {
    return asRefusal(error);
  }
}

/** Undefined if the key, from `linkKey`, gives no asset id. Refusals for a file are outcomes, so that observers hear of them. */
export async function resolveLink(services: Services, key: string): Promise<Resolution | MissingAsset | undefined> {
  const { path, search, accepted } = splitLinkKey(key);
  const assetId = await assetIdAt(services.db.read, path);
  if (!assetId) return undefined;
  const query = readQuery(search);
  const version = query instanceof ApiError ? undefined : query.version;
  const found = await findSource(services.db.read, assetId, version);
  if (!found) return { workspaceId: null, assetId };

  const represent = async () =>
    query instanceof ApiError ? query : representLink(services, found, query, accepted).catch(asRefusal);
  let preparing: Promise<Outcome> | undefined;
  const resolution: Resolution = {
    workspaceId: found.workspace_id,
    bucketId: found.bucket_id,
    assetId,
    version,
    needsToken: !(query instanceof ApiError || isPublic(found.visibility, found.is_private)),
    outcome: undefined,
    prepare() {
      preparing ??= represent().then((outcome) => {
        resolution.outcome = outcome;
        return outcome;
      });
      return preparing;
    },
  };
  return resolution;
}
