import { setTimeout as sleep } from 'node:timers/promises';
import { day, minute } from '../../../platform/clock.js';
import { total } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { KiB, MiB } from '../../../platform/sizes.js';
import type { Services } from '../../feature.js';
import { inspectBlob, namedBlobs } from './damage.js';
import type { ScrubRow } from './tables.js';

/** The reading is spread over this share of the period, which leaves time to catch up after an outage. */
const readingShare = 0.9;
/** Finding a blob costs about as much as reading this many bytes. */
const seekCost = 64 * KiB;
/** Progress is saved after this many blobs, or this much work. */
const batchLength = 200;
const batchCost = 64 * MiB;

const costOf = (blobs: number, bytes: number): number => blobs * seekCost + bytes;

export const readPass = ({ db }: Services): Promise<ScrubRow> =>
  db.read.selectFrom('scrub').selectAll().executeTakeFirstOrThrow();

/** How much of a pass's work is done, and how much there is in all. Ids sort by age, so new blobs join its end. */
export async function measurePass({ db }: Services, pass: ScrubRow): Promise<{ done: number; all: number }> {
  const [left = { blobs: 0, bytes: 0 }] = await db.report(
    namedBlobs(db.read)
      .clearSelect()
      .select((eb) => [eb.fn.countAll<number>().as('blobs'), total('size').as('bytes')])
      .where('id', '>', pass.position),
  );
  const done = costOf(pass.checked_blobs, pass.checked_bytes);
  return { done, all: done + costOf(left.blobs, left.bytes) };
}

/** False if another node has moved the pass on meanwhile. */
async function savePass({ db }: Services, pass: ScrubRow, change: Partial<ScrubRow>): Promise<boolean> {
  const { numUpdatedRows } = await db.write((tx) =>
    tx
      .updateTable('scrub')
      .set(change)
      .where('started_at', '=', pass.started_at)
      .where('position', '=', pass.position)
      .executeTakeFirst(),
  );
  Object.assign(pass, change);
  return numUpdatedRows > 0n;
}

/** Reads the next blobs that fit within `due`, the work that the pass should have done by now. */
async function readBatch(
  services: Services,
  pass: ScrubRow,
  due: number,
  signal: AbortSignal,
): Promise<'read' | 'nothing due' | 'overtaken'> {
  let { position, checked_blobs, checked_bytes } = pass;
  const batchEnd = costOf(checked_blobs, checked_bytes) + batchCost;
  const next = namedBlobs(services.db.read).where('id', '>', position).orderBy('id').limit(batchLength);
  for (const blob of await next.execute()) {
    if (costOf(checked_blobs + 1, checked_bytes + blob.size) > due) break;
    await inspectBlob(services, blob, signal);
    position = blob.id;
    checked_blobs++;
    checked_bytes += blob.size;
    if (costOf(checked_blobs, checked_bytes) > batchEnd) break;
  }
  if (position === pass.position) return 'nothing due';
  return (await savePass(services, pass, { position, checked_blobs, checked_bytes })) ? 'read' : 'overtaken';
}

async function advancePass(services: Services, signal: AbortSignal): Promise<void> {
  const { clock, settings } = services;
  const pass = await readPass(services);
  const elapsed = (clock.now() - pass.started_at) / (settings.scrubDays * day);
  const due =
    elapsed < readingShare
      ? ((await measurePass(services, pass)).all * elapsed) / readingShare
      : Number.POSITIVE_INFINITY;
  for (;;) {
    const began = performance.now();
    const outcome = await readBatch(services, pass, due, signal);
    if (outcome === 'overtaken') return;
    if (outcome === 'nothing due') break;
    // Even when it is behind, the scrub leaves the disk to others for half of the time.
    await sleep(performance.now() - began, undefined, { signal });
  }
  if (elapsed < 1) return;
  const now = clock.now();
  await savePass(services, pass, {
    started_at: now,
    completed_at: now,
    position: '',
    checked_blobs: 0,
    checked_bytes: 0,
  });
}

/** Reads every blob once in each period, at an even pace. */
export const scrubStore = (services: Services): Chore => ({
  name: 'scrub',
  every: 5 * minute,
  run: async (signal) => (services.settings.scrubDays > 0 ? advancePass(services, signal) : undefined),
});
