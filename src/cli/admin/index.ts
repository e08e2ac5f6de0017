import type { Command } from 'commander';
import { addS3KeyCommand } from './s3-key.js';
import { addUserCommands } from './users.js';
import { addWorkspaceCommands } from './workspaces.js';

export function admin(program: Command): void {
  const parent = program
    .command('admin')
    .description("manage this install's workspaces and accounts, whether or not it is running");
  addWorkspaceCommands(parent);
  addUserCommands(parent);
  addS3KeyCommand(parent);
}
