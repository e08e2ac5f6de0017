import sharp from 'sharp';
import { expect } from 'vitest';
import { heic } from '../pictures.js';
import { tool } from './tools.js';

export const red = [220, 30, 30, 255];
export const blue = [30, 30, 220, 255];

/** 96 by 64, red on the left and blue on the right. */
export const halves = Buffer.from(
  `<svg xmlns="http://www.w3.org/2000/svg" width="96" height="64"><rect width="96" height="64" fill="#1e1edc"/><rect width="48" height="64" fill="#dc1e1e"/></svg>`,
);

/** `pixelFormat` is ffmpeg's name for the depth of a BMP or ICO. */
export async function makePicture(format, pixelFormat = 'bgr24') {
  if (format === 'svg') return halves;
  if (format === 'heic') return heic(await sharp(halves).rotate(-90).withIccProfile('p3').png().toBuffer());
  const files = { 'in.png': await sharp(halves).removeAlpha().png().toBuffer() };
  if (format !== 'bmp' && format !== 'ico') return sharp(files['in.png']).toFormat(format).toBuffer();
  const args = ['-v', 'error', '-i', 'in.png', '-c:v', 'bmp', '-pix_fmt', pixelFormat, `out.${format}`];
  return tool(['ffmpeg', ...args], files, `out.${format}`);
}

/** The size of a picture, and `at(x, y)` for the colour at shares of its width and height. */
export async function pixelsOf(bytes, format) {
  const name = `in.${format}`;
  const readable = ['bmp', 'ico'].includes(format)
    ? await tool(['ffmpeg', '-v', 'error', '-i', name, 'out.png'], { [name]: bytes }, 'out.png')
    : bytes;
  const { data, info } = await sharp(readable).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const at = (x, y) => [...data.subarray((Math.floor(y * height) * width + Math.floor(x * width)) * 4).subarray(0, 4)];
  return { width, height, data, at };
}

export const isNear = (colour, wanted) => wanted.every((value, channel) => Math.abs(colour[channel] - value) < 40);

export function expectColour(colour, wanted) {
  expect(isNear(colour, wanted), `${colour} should be near ${wanted}`).toBe(true);
}

export async function expectHalves(bytes, format, size = { width: 96, height: 64 }) {
  const pixels = await pixelsOf(bytes, format);
  expect(pixels).toMatchObject(size);
  expectColour(pixels.at(0.25, 0.5), red);
  expectColour(pixels.at(0.75, 0.5), blue);
}

const noisy = (seed) =>
  `<filter id="f${seed}"><feTurbulence baseFrequency=".3" numOctaves="9" seed="${seed}"/></filter><rect width="2000" height="2000" filter="url(#f${seed})"/>`;

/** A drawing that takes hours. */
export const endlessSvg = `<svg xmlns="http://www.w3.org/2000/svg" width="2000" height="2000">${Array.from({ length: 2000 }, (_, seed) => noisy(seed)).join('')}</svg>`;
