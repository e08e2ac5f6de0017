import { changeLog, linkFeed, maxLinkLag } from '../../features/core/link-changes/index.js';
import type { Services } from '../../features/feature.js';

/** A process that has not answered by then reads the notices of its own accord before it serves a link. */
const timeout = maxLinkLag + 50;

function withinTimeout(telling: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, timeout);
    const end = () => {
      clearTimeout(timer);
      resolve();
    };
    telling.then(end, end);
  });
}

/**
 * Makes a write that changes a link resolve only when every process of the node knows of it. The function that it
 * returns waits for the same, for all that has been committed so far.
 */
export function shareChanges(services: Services): () => Promise<void> {
  const { db, processes } = services;
  const feed = linkFeed(services);
  const changes = changeLog(services);
  const tellOthers = () => processes.main?.ask('links changed') ?? processes.tellWorkers('links changed');
  processes.on('links changed', () => {
    db.generation++;
    return processes.tellWorkers('links changed');
  });

  let told = { version: 0, done: Promise.resolve() };
  const whenShared = async () => {
    const isKnown = await feed.catchUp().then(
      () => changes.version === told.version,
      () => false,
    );
    if (!isKnown) told = { version: changes.version, done: withinTimeout(tellOthers()) };
    // Even with nothing new to tell, this write's notice may be among those that are being told.
    await told.done;
  };
  db.beforeAcknowledging = whenShared;
  return whenShared;
}
