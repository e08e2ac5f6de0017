import type { Settings } from '../../server/settings/index.js';

export interface Finding {
  name: string;
  /** `off` is an optional part that is not set up. Only a `problem` makes the command fail. */
  status: 'ok' | 'off' | 'warning' | 'problem';
  /** What was found and, unless all is well, what to do about it. */
  detail: string;
}

export type Check = (settings: Settings) => Promise<Finding | Finding[]>;
