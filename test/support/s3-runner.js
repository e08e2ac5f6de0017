import { execFile } from 'node:child_process';
import { isAbsolute } from 'node:path';
import { promisify } from 'node:util';
import { findProgram } from './find-program.js';

/** Runs an S3 tool with nothing from this machine's own configuration, and resolves with all that it printed. */
export const s3Runner =
  (server, keyOf, program, options, settings = () => ({})) =>
  async (...args) => {
    const env = {
      PATH: process.env.PATH,
      HOME: server.folder,
      LANG: 'C.UTF-8',
      AWS_ACCESS_KEY_ID: keyOf().accessKeyId,
      AWS_SECRET_ACCESS_KEY: keyOf().secretAccessKey,
      AWS_DEFAULT_REGION: 'auto',
      AWS_EC2_METADATA_DISABLED: 'true',
      ...settings(),
    };
    const path = isAbsolute(program) ? program : findProgram(program);
    const { stdout, stderr } = await promisify(execFile)(path, [...options(), ...args], { env });
    return (stdout + stderr).trim();
  };
