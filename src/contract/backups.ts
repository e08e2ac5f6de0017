import { z } from 'zod';
import { access } from './access.js';
import { timestamp } from './common.js';
import { operation } from './operation.js';

export const backupStatus = z.object({
  schedule: z
    .object({ place: z.string(), everySeconds: z.int(), keep: z.int(), encrypted: z.boolean() })
    .nullable()
    .describe('Null unless `HOLDFAST_BACKUP_URL` is set'),
  lastGood: z
    .object({ takenAt: timestamp, place: z.string(), snapshot: z.string(), blobs: z.int(), bytes: z.int() })
    .nullable()
    .describe('Whether it was scheduled or made with `holdfast backup`'),
  lastFailure: z
    .object({ failedAt: timestamp, cause: z.string() })
    .nullable()
    .describe('Of a scheduled backup; null once a later one is good'),
  running: z.boolean().describe('Whether a scheduled backup is running, or waiting to'),
  overdue: z.boolean().describe('Whether backups are scheduled and the last good one is over two periods old'),
});
export type BackupStatus = z.output<typeof backupStatus>;

export const backupOperations = {
  adminGetBackups: operation({
    method: 'GET',
    path: '/api/admin/backups',
    summary: 'Show the backup schedule, the last good backup and the last failure',
    access: access.operator,
    scope: 'assets:read',
    cost: 'read',
    response: backupStatus,
  }),
  adminStartBackup: operation({
    method: 'POST',
    path: '/api/admin/backups',
    summary: 'Start a backup to `HOLDFAST_BACKUP_URL` now, unless one is running',
    access: access.operator,
    scope: 'assets:write',
    cost: 'write',
    status: 202,
    response: backupStatus,
    errors: { 409: '`HOLDFAST_BACKUP_URL` is not set.' },
  }),
};
