import { workerData } from 'piscina';
import { type DatabaseSettings, openEngine } from '../../../platform/db/open.js';
import { errorMessage } from '../../../platform/errors.js';
import { createLogger } from '../../../platform/log.js';
import { type FoldStep, foldStep } from './backlog.js';

const engine = await openEngine(workerData as DatabaseSettings, createLogger('error'));

export default async function fold(step: FoldStep): Promise<void> {
  await engine
    .transact((tx) => foldStep(tx, step))
    .catch((error) => {
      // The drivers' own error classes lose their messages on the way between threads.
      throw new Error(errorMessage(error));
    });
}
