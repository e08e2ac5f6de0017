import type { Command } from 'commander';
import { convert } from './convert.js';
import { importSite } from './import-site.js';
import { link } from './link.js';
import { login, logout } from './login.js';
import { ls } from './ls.js';
import { replace } from './replace.js';
import { rm } from './rm.js';
import { rollback } from './rollback.js';
import { share } from './share.js';
import { upload } from './upload.js';
import { versions } from './versions.js';

export function clientCommands(program: Command): void {
  for (const add of [login, logout, share, upload, replace, ls, link, versions, rollback, rm, convert, importSite])
    add(program);
}
