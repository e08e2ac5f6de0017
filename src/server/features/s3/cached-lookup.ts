import type { Reader } from '../../platform/db/index.js';
import { LinkCache, type LinkCacheBounds, linkFeed, type Validity } from '../core/link-changes/index.js';
import { perServer } from '../feature.js';
import type { Visit } from './call.js';

const unkept: Validity = { dependOn() {}, expireAt() {} };

/**
 * Lets a request use what earlier ones looked up, once this process has heard of every change that any node has
 * committed. Only for reading an object: other operations use columns that raise no notice, such as the space in use.
 */
export async function allowCachedLookups({ services, request }: Visit): Promise<void> {
  await linkFeed(services).whenCurrent();
  request.mayUseCache = true;
}

/** A lookup that is kept until a link-changed notice names it, and made anew for a request that may not use the cache. */
export function cachedLookup<Value>(
  load: (db: Reader, key: string, validity: Validity) => Promise<Value>,
  bounds: LinkCacheBounds,
): (visit: Visit, key: string) => Value | Promise<Value> {
  const cacheOf = perServer(
    (services) => new LinkCache(services, (key, validity) => load(services.db.read, key, validity), bounds),
  );
  return ({ services, request }, key) =>
    request.mayUseCache ? cacheOf(services).get(key) : load(services.db.read, key, unkept);
}
