import { sandboxProblem } from '../../server/platform/sandbox/index.js';
import type { Check } from './check.js';

export const checkSandbox: Check = async ({ unsandboxedEngines }) => {
  const name = 'Sandbox';
  const problem = await sandboxProblem();
  if (!problem) return { name, status: 'ok', detail: 'bubblewrap isolates converters from the network and from files' };
  return unsandboxedEngines === 'on'
    ? { name, status: 'warning', detail: `${problem}; members' documents can reach this server's files and network` }
    : {
        name,
        status: 'off',
        detail: `${problem}, so only images are converted; mend that, or set HOLDFAST_UNSANDBOXED_ENGINES=on`,
      };
};
