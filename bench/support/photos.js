import sharp from 'sharp';
import { noise } from '../../test/support/files.js';
import { rawRequest } from '../../test/support/raw-request.js';
import { millisecondsOf } from './index.js';

const connections = 8;

/** Detail at every scale, weaker as it gets finer, so that it compresses like a photograph. */
export async function generatePhoto(width, height) {
  const sum = new Float32Array(width * height * 3).fill(128);
  for (const [cell, strength] of [
    [300, 0.6],
    [60, 0.3],
    [12, 0.2],
    [3, 0.1],
  ]) {
    const raw = { width: width / cell, height: height / cell, channels: cell > 12 ? 3 : 1 };
    const grain = sharp(noise(raw.width * raw.height * raw.channels, cell), { raw });
    const layer = await grain.resize(width, height).toColourspace('srgb').raw().toBuffer();
    for (let at = 0; at < sum.length; at++) sum[at] += (layer[at] - 128) * strength;
  }
  return sharp(Uint8ClampedArray.from(sum), { raw: { width, height, channels: 3 } })
    .jpeg({ quality: 85 })
    .toBuffer();
}

export async function mustGet(url) {
  const { status, bytes, text } = await rawRequest(url);
  if (status !== 200) throw new Error(`${url} gave ${status}: ${text}`);
  return bytes;
}

/** Fetches each once, eight at a time. */
export async function perSecond(urls) {
  const left = [...urls];
  const visitor = async () => {
    while (left.length > 0) await mustGet(left.pop());
  };
  return (urls.length * 1000) / (await millisecondsOf(() => Promise.all(Array.from({ length: connections }, visitor))));
}
