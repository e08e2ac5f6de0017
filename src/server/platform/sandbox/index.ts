export { findProgram } from './find-program.js';
export { clearJobFolders, JobFolder, withJobFolder } from './job-folder.js';
export { pathForChild, type RunOptions, type RunResult, runProgram, runScript } from './run.js';
export { sandboxProblem } from './sandbox-problem.js';
export { LimitExceeded, type Limits } from './watch-limits.js';
