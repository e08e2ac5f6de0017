import type { Services } from '../../server/features/feature.js';
import { printable, table } from '../client/output.js';
import { withExistingInstall } from '../local-install.js';

export type Admin = typeof import('../../server/features/operator/admin/index.js');

export interface Output {
  json?: boolean;
}

export async function withAdmin<Result>(work: (admin: Admin, services: Services) => Promise<Result>): Promise<Result> {
  const admin = await import('../../server/features/operator/admin/index.js');
  return withExistingInstall((services) => work(admin, services));
}

export async function everyPage<Item>(
  page: (listing: {
    limit: number;
    cursor?: string | undefined;
  }) => Promise<{ items: Item[]; nextCursor: string | null }>,
): Promise<Item[]> {
  const all: Item[] = [];
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await page({ limit: 500, cursor });
    all.push(...items);
    cursor = nextCursor ?? undefined;
  } while (cursor);
  return all;
}

export const printTable = (rows: string[][]): void => console.log(table(rows).map(printable).join('\n'));
