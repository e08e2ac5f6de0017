import { minute } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import type { ConnectionRow } from './tables.js';

const callsSince = ({ recent_calls }: ConnectionRow, since: number): number[] =>
  (JSON.parse(recent_calls) as number[]).filter((at) => at > since);

/** When the connection may call again without making more than its calls in any minute. */
export function nextAllowedAt(connection: ConnectionRow, now: number): number {
  const oldest = callsSince(connection, now - minute).at(-connection.calls_per_minute);
  return oldest === undefined ? now : oldest + minute;
}

/** The connection's row must be locked. */
export async function countCall(tx: Tx, connection: ConnectionRow, now: number): Promise<void> {
  const recent_calls = JSON.stringify([...callsSince(connection, now - minute), now]);
  await tx.updateTable('cdn_connections').set({ recent_calls }).where('id', '=', connection.id).execute();
}
