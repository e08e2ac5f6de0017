import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readStylesheet } from '../../dist/server/features/imports/site-imports/reading/css.js';
import { readPage } from '../../dist/server/features/imports/site-imports/reading/html.js';
import { readRobots, readSitemap } from '../../dist/server/features/imports/site-imports/reading/site-files.js';

const origin = 'https://site.test';
const source = (text, charset) => ({ url: `${origin}/d/page`, bytes: Buffer.from(text), charset });
const paths = (urls) => [...urls].map((url) => url.replace(`${origin}/d/`, '').replace(origin, ''));
const mediaOf = (html, charset) => paths(readPage(source(html, charset)).media.keys());

test.each([
  ['<img srcset="a,b.png 1x,c.png 2x">', ['a,b.png', 'c.png']],
  ['<img srcset="a.png,\n  b.png\n2x,\n c.png,\n d.png 3x">', ['a.png', 'b.png', 'c.png', 'd.png']],
  ['<img src="data:image/gif;base64,R0" srcset="data:image/gif;base64,R0 1x, a 2x" data-src=b>', ['b', 'a']],
  ['<picture><source srcset=a.avif><IMG SRC=" b.png\n"></picture><img src=""><img src="#">', ['a.avif', 'b.png']],
  ['<img src=a.png><base href="/other/"><base href="/ignored/">', ['/other/a.png']],
  ['<img src="..\\up/a b.png?x=1&amp;copy=2"><img src=//site.test/c.png>', ['/up/a%20b.png?x=1&copy=2', '/c.png']],
  ['<noscript><img src=a.png></noscript><template><img src=b.png></template>', ['a.png', 'b.png']],
  ['<!-- <img src=a.png> --><script src=b.js>"<img src=c.png>"</script><textarea><img src=d.png>', []],
  ['<video poster=a><source src=b><track src=c></video><audio src=d></audio>', ['a', 'b', 'c', 'd']],
  [
    '<link rel="Shortcut Icon" href=a><link rel=apple-touch-icon href=b><link rel=preload as=font href=c>',
    ['a', 'b', 'c'],
  ],
  [
    '<meta property=og:image content=a><meta property=og:image:width content=9><meta name=twitter:image content=b>',
    ['a', 'b'],
  ],
  [
    '<div style="background:url(&quot;a b.png&quot;)" data-bg=b.jpg></div><p data-bg=dark data-src=c.png>',
    ['a%20b.png', 'b.jpg', 'c.png'],
  ],
  [
    '<svg><image xlink:href="a.png"/><use href="b.svg#x"/><use href="#y"/></svg><object data=c.pdf>',
    ['a.png', 'b.svg', 'c.pdf'],
  ],
  ['<a href=a.PDF?x></a><a href=b.html></a><a href=mailto:c@d.zip></a><a href="javascript:e.png"></a>', ['a.PDF?x']],
])('%j', (html, expected) => expect(mediaOf(html)).toEqual(expected));

test('a page is read in its own encoding, which a query keeps', () => {
  const image = '<img src="日本.png?q=日">';
  const path = encodeURI('日本.png');
  expect(mediaOf(iconv.encode(`<meta charset=shift_jis>${image}`, 'sjis'))).toEqual([`${path}?q=%93%FA`]);
  expect(mediaOf(iconv.encode(`<meta charset=utf-8>${image}`, 'euc-jp'), 'EUC-JP')).toEqual([`${path}?q=%C6%FC`]);
  expect(mediaOf(iconv.encode(image, 'utf16le', { addBOM: true }), 'latin1')).toEqual([`${path}?q=%E6%97%A5`]);
  expect(mediaOf(image, 'no-such-charset')).toEqual([`${path}?q=%E6%97%A5`]);
  expect(mediaOf(iconv.encode('<img src=€é.png>', 'win1252'))).toEqual([encodeURI('€é.png')]);
  const late = `<!--${' '.repeat(3000)}--><meta http-equiv=content-type content="text/html; charset=koi8-r"><img src=я.png>`;
  expect(mediaOf(iconv.encode(late, 'koi8-r'))).toEqual([encodeURI('я.png')]);
  expect(mediaOf(Buffer.from('<img src="\x1b$BF|K\\\x1b(B.png">', 'latin1'), 'iso-2022-jp')).toEqual([`${path}`]);
});

test('a stylesheet is read past its mistakes', () => {
  const css = `@charset "windows-1251"; @import "a.css" supports(content: "no"); @import url(b.css) print;
    @namespace svg url(not-a-file); /* url(comment.png) */ p::after { content: "url(text.png)" } } p { color
    ; background: URL( c\\ \\(1\\).png ), url('я.png'), url(data:image/png;base64,AA), url(#filter) }
    @media (width > 1px) { p { background: image-set("d.avif" type("image/avif"), url(e.png) 2x) } }
    @font-face { src: local("Sans"), url(f?v=1#iefix) format("woff2") } p { cursor: url(g)`;
  const { media, stylesheets } = readStylesheet(source(iconv.encode(css, 'win1251')));
  expect(paths(stylesheets)).toEqual(['a.css', 'b.css']);
  expect(paths(media.keys())).toEqual(['c%20(1).png', '%D1%8F.png', 'd.avif', 'e.png', 'f?v=1', 'g']);
  expect([...media.values()].map(({ type }) => type).slice(-2)).toEqual(['font', 'image']);
});

test('robots.txt and a sitemap of plain text, as Notepad saves them', () => {
  const { bytes } = source('\uFEFFUser-agent: *\r\nDisallow: /*.php$\r\nCrawl-delay: 2\r\nSitemap: /map.txt\r\n');
  expect(readRobots({ bytes, page: `${origin}/a.php` })).toEqual({
    allowed: false,
    delaySeconds: 2,
    sitemaps: [`${origin}/map.txt`],
  });
  expect(readRobots({ bytes, page: `${origin}/a.php?b` }).allowed).toBe(true);
  expect(paths(readSitemap(source(`\uFEFF${origin}/a\r\n\r\n${origin}/b`)).pages)).toEqual(['/a', '/b']);
});
