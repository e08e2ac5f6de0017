import type { Command } from 'commander';
import { rewrite } from '../rewrite/index.js';
import { convert } from './convert.js';
import { download } from './download.js';
import { find } from './find.js';
import { importFiles } from './import.js';
import { importSite } from './import-site.js';
import { link } from './link.js';
import { login, logout } from './login.js';
import { ls } from './ls.js';
import { replace } from './replace.js';
import { rm } from './rm.js';
import { rollback } from './rollback.js';
import { share } from './share.js';
import { shares, unshare } from './shares.js';
import { tag } from './tag.js';
import { cp, mv } from './transfer.js';
import { upload } from './upload.js';
import { versions } from './versions.js';

export function clientCommands(program: Command): void {
  for (const add of [
    login,
    logout,
    share,
    shares,
    unshare,
    upload,
    replace,
    download,
    ls,
    find,
    tag,
    mv,
    cp,
    link,
    versions,
    rollback,
    rm,
    convert,
    importFiles,
    importSite,
    rewrite,
  ])
    add(program);
}
