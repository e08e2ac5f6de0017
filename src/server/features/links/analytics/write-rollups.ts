import { day } from '../../../platform/clock.js';
import { lockRows, prepared, type Tx } from '../../../platform/db/index.js';
import { overflowOf, type Source } from './classify-source.js';
import { merge, p95Of } from './histogram.js';
import { type RollupKey, type SourceRow, type TrafficRow, wholeWorkspace } from './tables.js';
import { addCounts, emptyTally, type Tally } from './tally.js';

/** How many tags and sites keep their own names in one workspace's day. */
const sourcesPerDay = 500;

const keyColumns = ['workspace_id', 'span', 'asset_id', 'starts_at'] as const;
const countColumns = ['requests', 'bytes', 'hits', 'errors', 'missing'] as const;

const pick = <Row, Name extends keyof Row>(row: Row, names: readonly Name[]) =>
  Object.fromEntries(names.map((name) => [name, row[name]])) as Pick<Row, Name>;

const addTraffic = prepared((db, row: TrafficRow) =>
  db
    .insertInto('traffic')
    .values(pick(row, [...keyColumns, ...countColumns, 'latencies', 'p95_ms']))
    .onConflict((conflict) =>
      conflict.columns(keyColumns).doUpdateSet((eb) => ({
        ...Object.fromEntries(
          countColumns.map((name) => [name, eb(`traffic.${name}`, '+', eb.ref(`excluded.${name}`))]),
        ),
        latencies: eb.ref('excluded.latencies'),
        p95_ms: eb.ref('excluded.p95_ms'),
      })),
    ),
);

const addSource = prepared((db, row: SourceRow) =>
  db
    .insertInto('traffic_sources')
    .values(pick(row, [...keyColumns, 'source', 'requests', 'bytes']))
    .onConflict((conflict) =>
      conflict.columns([...keyColumns, 'source']).doUpdateSet((eb) => ({
        requests: eb('traffic_sources.requests', '+', eb.ref('excluded.requests')),
        bytes: eb('traffic_sources.bytes', '+', eb.ref('excluded.bytes')),
      })),
    ),
);

const hoursOfDay = prepared((db, key: RollupKey & { ends_at: number }) =>
  db
    .selectFrom('traffic')
    .select(['starts_at', 'latencies', 'p95_ms'])
    .where('workspace_id', '=', key.workspace_id)
    .where('span', '=', 'hour')
    .where('asset_id', '=', key.asset_id)
    .where('starts_at', '>=', key.starts_at)
    .where('starts_at', '<', key.ends_at),
);

const selectLocked = prepared((db, { workspaceId }: { workspaceId: string }) =>
  lockRows(db, db.selectFrom('workspaces').select('id').where('id', '=', workspaceId)),
);

function keysOf({ workspaceId, assetId, hour }: Tally): [hourly: RollupKey, daily: RollupKey] {
  const owner = { workspace_id: workspaceId as string, asset_id: assetId };
  return [
    { ...owner, span: 'hour', starts_at: hour },
    { ...owner, span: 'day', starts_at: hour - (hour % day) },
  ];
}

/** Lets nodes take turns at merging a workspace's histograms. False if the workspace is gone. */
export async function lockTraffic(tx: Tx, workspaceId: string): Promise<boolean> {
  return (await selectLocked(tx, { workspaceId })).length > 0;
}

/** Adds tallies of one workspace and hour to the hourly and daily rows of the workspace as a whole. */
export function writeWorkspaceRollups(tx: Tx, tallies: Tally[]): Promise<void> {
  const { workspaceId, hour } = tallies[0] as Tally;
  const whole = emptyTally(workspaceId, wholeWorkspace, hour);
  for (const tally of tallies) addCounts(whole, tally);
  return writeTraffic(tx, whole);
}

/** Adds tallies of one workspace and hour to the hourly and daily rows of each file. */
export async function writeFileRollups(tx: Tx, tallies: Tally[]): Promise<void> {
  if (!tallies[0]) return;
  const admit = await admission(tx, keysOf(tallies[0])[1]);
  for (const tally of tallies) {
    await writeTraffic(tx, tally);
    for (const [given, share] of tally.sources) {
      const source = await admit(given);
      for (const key of keysOf(tally)) await addSource(tx, { source, ...share, ...key });
    }
  }
}

async function writeTraffic(tx: Tx, tally: Tally): Promise<void> {
  const [hourly, daily] = keysOf(tally);
  const hours = await hoursOfDay(tx, { ...daily, ends_at: daily.starts_at + day });
  const stored = hours.find((row) => row.starts_at === tally.hour);
  const latencies = merge(JSON.parse(stored?.latencies ?? '[]'), tally.latencies);
  const p95_ms = p95Of(latencies);
  const highest = Math.max(p95_ms, ...hours.filter((row) => row !== stored).map((row) => row.p95_ms));
  await addTraffic(tx, { ...tally, ...hourly, latencies: JSON.stringify(latencies), p95_ms });
  await addTraffic(tx, { ...tally, ...daily, latencies: '[]', p95_ms: highest });
}

/** A function that gives a source the name that it is stored under today. */
async function admission(tx: Tx, { workspace_id, starts_at }: RollupKey): Promise<(source: Source) => Promise<Source>> {
  const today = tx.selectFrom('admitted_sources').select('source').where('workspace_id', '=', workspace_id);
  const admitted = new Set((await today.where('starts_at', '=', starts_at).execute()).map((row) => row.source));
  return async (source) => {
    const overflow = overflowOf(source);
    if (!overflow || overflow === source || admitted.has(source)) return source;
    if (admitted.size >= sourcesPerDay) return overflow;
    admitted.add(source);
    await tx.insertInto('admitted_sources').values({ workspace_id, starts_at, source }).execute();
    return source;
  };
}
