import type { OverlayOptions } from 'sharp';
import type { Canvas } from './canvas.js';
import { requirePixels } from './engine.js';
import { areaOf, factorToFit, type Layout, layOut, rotatedBounds, scaled, windowAround } from './geometry.js';
import { cornerMasks, markOverlay, textOverlay } from './overlays.js';
import { resize } from './resize.js';
import type { Transform } from './transform.js';

/** What the steps of one render share. The frames of an animation share it too, so overlays are drawn once. */
export interface Render {
  transform: Transform;
  markBytes: Buffer | undefined;
  layout?: Layout;
  text?: OverlayOptions;
  mark?: OverlayOptions;
}

/** A step that has nothing to do returns undefined. */
type Step = (canvas: Canvas, transform: Transform, render: Render) => Canvas | Promise<Canvas | undefined> | undefined;

const transparent = { r: 0, g: 0, b: 0, alpha: 0 };
const centre = { x: 0.5, y: 0.5 };
/** The cost of a blur grows with its width, so a wider one is done on a shrunken picture. */
const widestBlur = 8;

const orient: Step = (canvas, { orient: degrees }) => degrees && canvas.apply((image) => image.rotate(degrees));

const cutRegion: Step = (canvas, { region }) =>
  region && canvas.apply((image) => image.extract(areaOf(region, canvas)));

const trim: Step = (canvas, { trim: border }) => {
  // A picture this thin has no border, and sharp refuses it.
  if (!border || Math.min(canvas.width, canvas.height) < 3) return undefined;
  const options = { threshold: border.tolerance, lineArt: true, ...(border.colour && { background: border.colour }) };
  return canvas.apply((image) => image.trim(options));
};

const rotate: Step = async (canvas, { rotation }) => {
  if (!rotation) return undefined;
  const turned = await canvas.apply((image) => image.rotate(-rotation.degrees, { background: transparent }));
  if (rotation.pivots) return turned;
  // The largest frame of the same shape that the turned picture fills, less its soft edge at an odd angle.
  const reach = rotatedBounds(canvas, rotation.degrees);
  const edge = rotation.degrees % 90 === 0 ? 0 : 4;
  const frame = scaled(canvas, factorToFit({ width: reach.width + edge, height: reach.height + edge }, canvas));
  const filled = await turned.apply((image) =>
    image.extract(windowAround(centre, frame, turned)).resize(canvas.width, canvas.height, { fit: 'fill' }),
  );
  return canvas.hasAlpha ? filled : filled.apply((image) => image.removeAlpha());
};

const fitToBox: Step = (canvas, transform, render) => {
  const layout = layOut(canvas, transform);
  // A trim can leave another shape than the one that was measured beforehand.
  requirePixels(layout.canvas.width, layout.canvas.height);
  render.layout = layout;
  return canvas.defer(layout.picture, (image) => resize(image, canvas, layout, transform.focus));
};

const flip: Step = (canvas, { flip: axes }) =>
  axes && canvas.apply((image) => image.flop(axes.includes('h')).flip(axes.includes('v')));

const saturate: Step = (canvas, { saturation }) =>
  saturation ? canvas.apply((image) => image.modulate({ saturation: 1 + saturation / 100 })) : undefined;

const sharpen: Step = (canvas, { sharpen: amount }) =>
  amount ? canvas.apply((image) => image.sharpen({ sigma: 1, m1: amount / 50, m2: amount / 20 })) : undefined;

const blur: Step = async (canvas, { blur: amount }) => {
  if (!amount) return undefined;
  const sigma = Math.max(0.3, amount / 5);
  if (sigma <= widestBlur) return canvas.apply((image) => image.blur({ sigma, minAmplitude: 0.05 }));
  const small = await canvas.apply((image) =>
    image
      .resize({ ...scaled(canvas, widestBlur / sigma), fit: 'fill' })
      .blur({ sigma: widestBlur, minAmplitude: 0.05 }),
  );
  return small.apply((image) => image.resize(canvas.width, canvas.height, { fit: 'fill' }));
};

const pad: Step = (canvas, _, { layout }) => {
  const across = (layout as Layout).canvas.width - canvas.width;
  const down = (layout as Layout).canvas.height - canvas.height;
  if (across === 0 && down === 0) return undefined;
  const left = Math.floor(across / 2);
  const top = Math.floor(down / 2);
  return canvas.apply((image) =>
    image.extend({ left, top, right: across - left, bottom: down - top, background: transparent }),
  );
};

/** Compositing adds an alpha channel, which an opaque picture has no use for. */
const draw = (canvas: Canvas, overlay: OverlayOptions) =>
  canvas.apply((image) => (canvas.hasAlpha ? image : image.removeAlpha()).composite([overlay]));

const drawText: Step = async (canvas, { text }, render) => {
  if (!text) return undefined;
  render.text ??= await textOverlay(canvas, text);
  return draw(canvas, render.text);
};

const drawMark: Step = async (canvas, { mark }, render) => {
  if (!mark) return undefined;
  render.mark ??= await markOverlay(render.markBytes as Buffer, canvas, mark);
  return draw(canvas, render.mark);
};

const roundCorners: Step = (canvas, { cornerRadii }) =>
  cornerRadii && canvas.apply((image) => image.composite(cornerMasks(canvas, cornerRadii)));

const fillBackground: Step = (canvas, { background }) => {
  if (!background || !canvas.hasAlpha) return undefined;
  if (background.alpha === 1) return canvas.apply((image) => image.flatten({ background }));
  const create = { width: canvas.width, height: canvas.height, channels: 4 as const, background };
  return canvas.apply((image) => image.composite([{ input: { create }, blend: 'dest-over' }]));
};

const shrinkFinished: Step = (canvas, { finalWidth }) =>
  finalWidth && finalWidth < canvas.width
    ? canvas.apply((image) => image.resize({ ...scaled(canvas, finalWidth / canvas.width), fit: 'fill' }))
    : undefined;

/** In the order in which they run, whatever the order of a link's parameters. */
export const steps: Step[] = [
  orient,
  cutRegion,
  trim,
  rotate,
  fitToBox,
  flip,
  saturate,
  sharpen,
  blur,
  pad,
  drawText,
  drawMark,
  roundCorners,
  fillBackground,
  shrinkFinished,
];
