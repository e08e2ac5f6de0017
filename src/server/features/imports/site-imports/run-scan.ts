import pLimit from 'p-limit';
import { minute } from '../../../platform/clock.js';
import { type Tx, toFlag } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { holdsJob, type JobRun } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import {
  mediaTypeOfContent,
  mediaTypeOfName,
  reasonOf,
  requestsAtOnce,
  Visitor,
  whileTrue,
  withTimeLimit,
} from '../fetching/index.js';
import { checkMedia, emptyMediaInfo, type MediaInfo } from './crawl/check-media.js';
import { Crawl } from './crawl/crawl.js';
import { type FoundMedia, Inventory } from './crawl/inventory.js';
import { findScan, lockScan, updateScan } from './queries.js';
import { ParserThread } from './reading/parser-thread.js';
import type { SiteMediaRow, SiteScanRow } from './tables.js';

const crawlLimit = { milliseconds: 40 * minute, problem: 'The scan stopped reading pages after 40 minutes' };
/** What is left after this long is listed without a status. */
const checkLimit = 20 * minute;
const checksPerWrite = 40;

type Recorder = (change: Partial<SiteScanRow>, more?: (tx: Tx) => Promise<unknown>) => Promise<void>;

/** Writes only while the scan runs in this job, so that neither a cancelled scan nor another node's is changed. */
function recorderFor(services: Services, scanId: string, run: JobRun): Recorder {
  return (change, more) =>
    services.db.write(async (tx) => {
      const scan = await lockScan(tx, scanId);
      if (scan?.status !== 'running' || !(await holdsJob(tx, run))) return;
      await more?.(tx);
      await updateScan(services, tx, scan, change);
    });
}

async function readSite(
  services: Services,
  visitor: Visitor,
  scan: SiteScanRow,
  record: Recorder,
  outer: AbortSignal,
): Promise<Inventory> {
  const inventory = new Inventory();
  const counts = () => ({
    pages_scanned: inventory.pagesScanned,
    media_found: inventory.media.size,
    skipped: JSON.stringify(inventory.skipped),
  });
  await withTimeLimit(services.clock, crawlLimit, outer, async (signal) => {
    const parser = new ParserThread(services.clock, signal);
    const crawl = new Crawl({ services, visitor, signal, parser, inventory }, scan);
    try {
      for (let progress = 0; crawl.pagesLeft > 0; signal.throwIfAborted()) {
        await crawl.step();
        const { pagesScanned } = inventory;
        progress = Math.max(progress, Math.floor((60 * pagesScanned) / (pagesScanned + crawl.pagesLeft || 1)));
        await record({ ...counts(), progress });
      }
    } finally {
      await parser.close();
    }
  }).catch((error) => inventory.skip(scan.url, reasonOf(error)));
  await record(counts());
  return inventory;
}

const toRow = (scanId: string, { url, type, pages, references }: FoundMedia, facts: MediaInfo): SiteMediaRow => ({
  id: newId(),
  scan_id: scanId,
  url,
  media_type: mediaTypeOfName(new URL(url).pathname) ?? mediaTypeOfContent(facts.content_type) ?? type,
  ...facts,
  broken: toFlag(facts.error !== null),
  page_urls: JSON.stringify([...pages]),
  reference_count: references,
  pending: null,
  file_id: null,
});

async function checkAll(
  services: Services,
  visitor: Visitor,
  scan: SiteScanRow,
  found: FoundMedia[],
  record: Recorder,
  signal: AbortSignal,
): Promise<void> {
  const inTurn = pLimit(requestsAtOnce);
  const deadline = services.clock.elapsed() + checkLimit;
  const check = async (item: FoundMedia) => {
    const [referrer = scan.url] = item.pages;
    const isInTime = services.clock.elapsed() < deadline;
    return toRow(scan.id, item, isInTime ? await checkMedia(visitor, item.url, { signal, referrer }) : emptyMediaInfo);
  };
  for (let done = 0; done < found.length; done += checksPerWrite) {
    const rows = await Promise.all(found.slice(done, done + checksPerWrite).map((item) => inTurn(check, item)));
    const progress = 60 + Math.floor((39 * (done + rows.length)) / found.length);
    await record({ progress }, (tx) => tx.insertInto('site_media').values(rows).execute());
  }
}

const isUnfinished = (scan: SiteScanRow | undefined): scan is SiteScanRow =>
  scan?.status === 'queued' || scan?.status === 'running';

export async function giveUpScan(services: Services, tx: Tx, scanId: string): Promise<void> {
  const scan = await lockScan(tx, scanId);
  if (isUnfinished(scan))
    await updateScan(services, tx, scan, { status: 'failed', error: 'The scan met a fault on the server' });
}

/** After a crash, a scan starts over. */
export async function runScan(services: Services, scanId: string, run: JobRun): Promise<void> {
  const scan = await services.db.write(async (tx) => {
    const row = await lockScan(tx, scanId);
    if (!isUnfinished(row) || !(await holdsJob(tx, run))) return undefined;
    await tx.deleteFrom('site_media').where('scan_id', '=', scanId).execute();
    return updateScan(services, tx, row, { status: 'running', pages_scanned: 0, media_found: 0, progress: 0 });
  });
  if (!scan) return;
  const record = recorderFor(services, scanId, run);
  const visitor = new Visitor(services);
  const isRunning = async () => (await findScan(services.db.read, scanId))?.status === 'running';
  await whileTrue(isRunning, run.signal, async (signal) => {
    const { media, pagesScanned, skipped } = await readSite(services, visitor, scan, record, signal);
    if (pagesScanned + media.size === 0)
      return record({ status: 'failed', error: skipped[0]?.reason ?? 'The address does not lead to a web page' });
    await checkAll(services, visitor, scan, [...media.values()], record, signal);
    await record({ status: 'complete', progress: 100 });
  });
}
