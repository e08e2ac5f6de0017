// `npm start`. It tries `exec` first, so that no shell stands between npm's signals and the server, and falls back
// to a plain call on Windows, which has no `exec`.
await import('./set-up.js');
process.argv.splice(2, 0, 'serve');
await import('../bin/holdfast.js');
