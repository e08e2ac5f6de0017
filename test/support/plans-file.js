import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** The path of a file for `HOLDFAST_PLANS_FILE`, which lasts as long as the test file. */
export function usePlansFile(overrides) {
  const folder = mkdtempSync(join(tmpdir(), 'holdfast-plans-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'plans.json'), JSON.stringify(overrides));
  return join(folder, 'plans.json');
}
