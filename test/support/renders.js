import sharp from 'sharp';
import { expect } from 'vitest';
import { bytesOf } from './files.js';
import { inspect } from './pictures.js';

/** The picture at a URL, which must answer 200, as `inspect` describes it. */
export async function renderedAt(url, { accept = '*/*', ...options } = {}) {
  const response = await fetch(url, { headers: { accept } });
  const bytes = await bytesOf(response);
  expect(response.status, response.ok ? url : String(bytes)).toBe(200);
  const { headers } = response;
  return { ...(await inspect(bytes, options)), bytes, headers, type: headers.get('content-type') };
}

export async function refusalAt(url, headers = {}) {
  const response = await fetch(url, { headers });
  return [response.status, response.ok ? undefined : (await response.json()).message];
}

/** The box around whatever differs from the background. */
export async function boundsOf({ bytes }, [r, g, b]) {
  const trimmed = sharp(bytes).trim({ background: { r, g, b }, threshold: 1, lineArt: true });
  const { info } = await trimmed.toBuffer({ resolveWithObject: true });
  return {
    left: Math.abs(info.trimOffsetLeft),
    top: Math.abs(info.trimOffsetTop),
    width: info.width,
    height: info.height,
  };
}
