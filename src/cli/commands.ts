// Every command, one a line. Those that need the server import it when they run, so that the others start quickly.

export { admin } from './admin/index.js';
export { backup, restore, snapshots, verify } from './backups.js';
export { clientCommands } from './client/index.js';
export { doctor } from './doctor/index.js';
export { init } from './init.js';
export { rotateKey } from './rotate-key.js';
export { serve } from './serve.js';
