// Reports over a million rollup rows, and what they do to delivery meanwhile.
import { Agent } from 'node:http';
import { rawRequest } from '../test/support/raw-request.js';
import { median, millisecondsOf, percentile, report, withServer } from './support/index.js';

const files = 33_334;
const days = 30;
const dayLength = 86_400_000;

await withServer(
  async (server) => {
    const { workspace } = server;
    const { url } = await workspace.put(await workspace.addBucket(), 'a.txt', 'hot');
    const today = server.now() - (server.now() % dayLength);
    await server.sql(`with recursive
        assets (n) as (select 0 union all select n + 1 from assets where n < ${files}),
        days (d) as (select 0 union all select d + 1 from days where d < ${days - 1})
      insert into traffic
      select '${workspace.id}', 'day', case n when 0 then '' else printf('%08d-0000-4000-8000-000000000000', n) end,
        ${today} - d * ${dayLength}, n % 97 + 1, 20480, 1, 0, 0, '[]', 1.5
      from assets cross join days`);

    const time = (name) => millisecondsOf(() => workspace.api.ok('GET', `/api/analytics/${name}?range=30d`));
    const summaries = [];
    for (let round = 0; round < 9; round++) summaries.push(await time('summary'));
    report('30-day summary', median(summaries), { unit: 'ms', under: 200 });

    const agent = new Agent({ keepAlive: true });
    const deliveries = [];
    const rankings = [];
    const ranking = (async () => {
      while (rankings.length < 3) rankings.push(await time('objects'));
    })();
    while (rankings.length < 3) deliveries.push(await millisecondsOf(() => rawRequest(url, { agent })));
    await ranking;
    agent.destroy();
    report('30-day top files, which reads every row', median(rankings), { unit: 'ms' });
    report('Delivery meanwhile, p99', percentile(deliveries, 0.99), { unit: 'ms', under: 50 });
  },
  { pinned: false },
);
