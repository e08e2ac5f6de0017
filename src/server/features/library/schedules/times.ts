import type { Timing } from '../../../../contract/schedules.js';
import { parseTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';

export interface Times {
  publishAt: number | null;
  rollbackAt: number | null;
  rollbackIfUnchanged: boolean;
}

export function oneYearAfter(instant: number): number {
  const date = new Date(instant);
  return date.setUTCFullYear(date.getUTCFullYear() + 1);
}

/** 422 unless the first switch is between ten seconds and a year ahead, and a rollback follows within a year. */
export function readTimes(now: number, timing: Timing): Times {
  const publishAt = timing.publishAt ? parseTimestamp(timing.publishAt) : null;
  const rollbackAt = timing.rollbackAt ? parseTimestamp(timing.rollbackAt) : null;
  const [name, first] = publishAt === null ? ['rollbackAt', rollbackAt] : ['publishAt', publishAt];
  if (first !== null && first < now + 10 * second) fail(422, `${name} must be at least 10 seconds ahead`);
  if (first !== null && first > oneYearAfter(now)) fail(422, `${name} must be within one year`);
  if (publishAt !== null && rollbackAt !== null) {
    if (rollbackAt <= publishAt) fail(422, 'rollbackAt must be after publishAt');
    if (rollbackAt > oneYearAfter(publishAt)) fail(422, 'rollbackAt must be within one year of publishAt');
  }
  return { publishAt, rollbackAt, rollbackIfUnchanged: timing.rollbackIfUnchanged ?? false };
}
