import { randomFillSync, randomInt, randomUUID } from 'node:crypto';
import { v7 } from 'uuid';

// Left to itself, the library asks the system for each id's random bytes, which costs more than inserting its row.
const pool = new Uint8Array(4096);
let used = pool.length;
let msecs = 0;
let seq = 0;

/** Sorts by creation, which keeps indexes compact and breaks ties between equal timestamps. */
export function newId(): string {
  if (used === pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  const now = Date.now();
  seq = now > msecs ? randomInt(2 ** 30) : seq + 1;
  msecs = Math.max(msecs, now);
  used += 16;
  return v7({ msecs, seq, random: pool.subarray(used - 16, used) });
}

/** For ids that appear in public links, where one must not hint at the next. */
export const newUnguessableId = (): string => randomUUID();
