import { hasBrowser } from '../../server/platform/converters/engines/web-pages.js';
import { scriptSamples, withoutGlyphs } from '../../server/platform/converters/fonts.js';
import { findProgram } from '../../server/platform/sandbox/index.js';
import type { Check } from './check.js';

export const checkBrowser: Check = async () => {
  const name = 'Web pages';
  if (hasBrowser()) return { name, status: 'ok', detail: 'Chromium lays out HTML, mail and modern SVG' };
  return {
    name,
    status: 'off',
    detail: 'HTML, mail and modern SVG convert only roughly: install the package chromium',
  };
};

export const checkFonts: Check = async () => {
  const name = 'Fonts';
  if (!findProgram('fc-list')) return { name, status: 'off', detail: 'install the package fontconfig' };
  const missing = await withoutGlyphs(Object.values(scriptSamples).flatMap((samples) => Object.values(samples)));
  const remedies = Object.entries(scriptSamples).flatMap(([packageName, samples]) => {
    const scripts = Object.entries(samples).filter(([, letter]) => missing.includes(letter));
    return scripts.length > 0 ? [`install ${packageName} for ${scripts.map(([script]) => script).join(', ')}`] : [];
  });
  if (remedies.length === 0) return { name, status: 'ok', detail: 'every major script can be drawn' };
  return { name, status: 'warning', detail: remedies.join('; ') };
};
