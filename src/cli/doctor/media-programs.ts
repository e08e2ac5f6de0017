import { missingProgram } from '../../server/features/links/renditions/index.js';
import type { Check, Finding } from './check.js';

const uses = [
  { kind: 'pdf', name: 'PDF pages', program: 'pdftoppm' },
  { kind: 'video', name: 'Video frames and streams', program: 'ffmpeg' },
] as const;

export const checkMediaPrograms: Check = (settings) =>
  Promise.all(
    uses.map(async ({ kind, name, program }): Promise<Finding> => {
      const problem = await missingProgram(settings, kind);
      return problem ? { name, status: 'off', detail: problem } : { name, status: 'ok', detail: program };
    }),
  );
