// Renders the pictures of docs/guides/images.md. Each is named there with its query as the title:
// ![](../images/operations/NAME.webp "QUERY"). The project must be built.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { parseDeliveryQuery } from '../dist/server/features/links/delivery/parse-query.js';
import { planTransform } from '../dist/server/features/links/delivery/plan-variant.js';
import { renderImage } from '../dist/server/platform/images/index.js';
import { root } from './fingerprint.js';

const svg = (width, height, body) =>
  sharp(Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${body}</svg>`));

const harbour = `<rect width="180" height="120" fill="#9fd3f0"/><circle cx="34" cy="30" r="15" fill="#ffd23f"/>
  <rect y="84" width="180" height="36" fill="#1f6fa8"/><path d="M104 92l22-16h54v22z" fill="#5b6470"/>
  <path d="M136 78l4-52h14l4 52z" fill="#fff"/><path d="M137 66l1-12h18l1 12zM139 42l1-10h14l1 10z" fill="#d7263d"/>
  <path d="M138 26l9-12 9 12z" fill="#222b38"/><path d="M52 92h44l-8 10h-28z" fill="#7a3e1d"/>
  <path d="M73 89v-40l-19 40zM76 89v-32l17 32z" fill="#fff"/>`;
const source = await svg(180, 120, harbour).png().toBuffer();
const framed = await sharp(source).extend({ top: 6, right: 40, bottom: 24, left: 10, background: '#fff' }).toBuffer();
const anchor = '<circle cx="20" cy="7" r="4"/><path d="M20 11v26M12 17h16M5 25c2 16 28 16 30 0"/>';
const mark = await svg(40, 40, `<g fill="none" stroke="#fff" stroke-width="4">${anchor}</g>`).png().toBuffer();

const folder = join(root, 'docs/images/operations');
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
const guide = readFileSync(join(root, 'docs/guides/images.md'), 'utf8');
for (const [, name, query] of guide.matchAll(/\(\.\.\/images\/operations\/([\w-]+\.webp) "([^"]*)"\)/g)) {
  const { image } = parseDeliveryQuery(`${query.replace('ASSET_ID', crypto.randomUUID())}&fm=webp`);
  const { transform } = planTransform(image, { accepted: [] });
  writeFileSync(join(folder, name), await renderImage(image.trim ? framed : source, transform, { mark }));
}
