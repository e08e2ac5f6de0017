import { beforeEach, inject } from 'vitest';
import { skipOrFail } from './programs.js';

if (!inject('postgresUrl')) {
  beforeEach((context) =>
    skipOrFail(context, 'the run on PostgreSQL needs initdb; install with scripts/install-programs.sh'),
  );
}
