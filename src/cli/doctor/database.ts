import { existsSync } from 'node:fs';
import { findDatabaseDamage } from '../../server/platform/db/integrity.js';
import { sqlitePath } from '../../server/platform/db/open.js';
import { explainError } from '../../server/platform/errors.js';
import { createLogger } from '../../server/platform/log.js';
import type { Check } from './check.js';

export const checkDatabase: Check = async (settings) => {
  const name = 'Database';
  const { databaseUrl, dataDir, logLevel } = settings;
  if (!databaseUrl && !existsSync(sqlitePath(dataDir)))
    return { name, status: 'off', detail: `there is none in ${dataDir} yet; the first start makes it` };
  const problem = await findDatabaseDamage(settings, createLogger(logLevel)).catch(explainError);
  return problem ? { name, status: 'problem', detail: problem } : { name, status: 'ok', detail: 'it reads back whole' };
};
