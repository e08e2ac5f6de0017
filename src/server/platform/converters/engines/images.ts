import { sandboxProblem } from '../../sandbox/index.js';
import { type Engine, runChild } from './engine.js';
import { hasBrowser, runInBrowser } from './web-pages.js';

export const images: Engine = {
  name: 'sharp',
  needs: [],
  async convert(task) {
    // Anyone may convert pictures, even on a server without a sandbox. Chromium never runs for them there.
    const canDraw = task.inputFormat === 'svg' && hasBrowser() && !(await sandboxProblem());
    const size = await runChild<{ width: number; height: number } | undefined>('image', task, { canDraw });
    if (!size) return;
    const isDrawn = await runInBrowser<boolean>('drawing', task, { output: 'drawing.png', options: size });
    const options = { ...task.options, ...size };
    await runChild('image', task, isDrawn ? { input: 'drawing.png', inputFormat: 'png', options } : {});
  },
};
