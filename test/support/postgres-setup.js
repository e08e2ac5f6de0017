import { findProgram } from './find-program.js';
import { startPostgres } from './postgres.js';

export default async function setup(project) {
  if (!findProgram('initdb')) return undefined;
  const postgres = await startPostgres();
  project.provide('postgresUrl', postgres.url);
  return postgres.stop;
}
