import type { FileStat } from '../../../contract/files.js';
import { isRaster, linkTo, nameOf } from '../../app/index.js';
import { previewKind } from '../../ui/index.js';

export const html = (text: string) =>
  text.replace(/[&<>"]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[sign] ?? '&quot;');
const markdown = (text: string) => text.replace(/[\\[\]<>*_`]/g, '\\$&');

/** Ways to put the file on a page, by name. */
export function snippetsFor({ objectAssetId: assetId, key, contentType, alt }: FileStat): Record<string, string> {
  const url = linkTo(assetId);
  const name = nameOf(key);
  const kind = previewKind(contentType);
  const elements = {
    image: `<img src="${url}" alt="${html(alt ?? name)}">`,
    video: `<video src="${url}" controls></video>`,
    audio: `<audio src="${url}" controls></audio>`,
    pdf: `<iframe src="${url}" title="${html(name)}" width="100%" height="600"></iframe>`,
    text: `<a href="${url}">${html(name)}</a>`,
  };
  const sized = (w: number) => html(linkTo(assetId, { w, fm: 'auto' }));
  const srcset = [640, 1280, 1920].map((w) => `${sized(w)} ${w}w`).join(',\n    ');
  return {
    HTML: elements[kind ?? 'text'],
    Markdown: kind === 'image' ? `![${markdown(alt ?? name)}](${url})` : `[${markdown(name)}](${url})`,
    ...(isRaster(contentType) && {
      Responsive: `<img src="${sized(1280)}"\n  srcset="${srcset}"\n  sizes="100vw" alt="${html(alt ?? name)}">`,
    }),
    curl: `curl -fLOJ ${url}`,
  };
}
