import { LinkFeed } from '../../dist/server/features/core/link-changes/index.js';
import { loadMigrations } from '../../dist/server/platform/db/migrate.js';
import { openDatabase } from '../../dist/server/platform/db/open.js';
import { createLogger } from '../../dist/server/platform/log.js';
import { loadSettings } from '../../dist/server/settings/index.js';

/** Follows a server's link-changed notices from this process, as another node would. Close its `db` afterwards. */
export async function followLinks(server) {
  const migrations = await loadMigrations(new URL('../../dist/server/app/migrations/', import.meta.url));
  const db = await openDatabase(loadSettings(server.env), migrations, createLogger('error'));
  const feed = new LinkFeed({ db, clock: server });
  const heard = [];
  feed.subscribe((change) => heard.push(change));
  /** The notices since the last call. */
  const take = () => feed.catchUp().then(() => heard.splice(0));
  await take();
  return { db, feed, heard, take };
}
