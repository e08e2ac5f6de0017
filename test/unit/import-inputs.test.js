import { describe, expect, test } from 'vitest';
import { asTextFile } from '../../dist/cli/rewrite/files.js';
import { LinkMap } from '../../dist/cli/rewrite/link-map.js';
import { rewriteText } from '../../dist/cli/rewrite/rewrite-text.js';
import { readUrlList } from '../../dist/contract/url-list.js';

describe('a list of URLs', () => {
  const a = 'https://a.example/w_1,h_1/a b.png';
  const b = 'https://a.example/get?id=2;x';

  test.each([
    ['list.txt', `My files, 2024\r\n\r\n  ${a} \r\n${b}\r\n${a}`],
    ['list.txt', `${a}\r${b}\r`],
    ['list.csv', `url\n${a}\n${b}\n`],
    ['list.csv', `url,name\n"${a}",First\n${b},Second\n`],
    ['list.csv', `Export\nname;url\n"Two\nlines";${a}\n5" nails;"${b}"\n;\n`],
    ['list.tsv', `1\t${a}\n2\t${b}\n`],
    ['shop.csv', `sku,pictures\n1,"${a}, ${b}"\n`],
  ])('%s: %j', (name, text) => {
    expect(readUrlList(text, name).urls).toEqual([a, b]);
  });

  test('names the rows that it passes over, and what it cannot read', () => {
    expect(readUrlList(`url\n\n${a}\nwww.example.com/a.png`).otherRows).toEqual([1, 4]);
    expect(() => readUrlList('a.png')).toThrow('holds no URL');
    expect(() => readUrlList('PK\0')).toThrow('not text');
    expect(() => readUrlList(`${b}\nhttps://a.example/caf\uFFFD.png`)).toThrow('row 2 is not in UTF-8');
  });
});

describe('a rewrite', () => {
  const cloud = 'https://res.cloudinary.com/demo';
  const old = {
    A: 'https://example.com/img/a.png',
    B: 'https://example.com/img/caf%C3%A9%20(1).png',
    C: 'https://example.com/get?id=1&x=2',
    S: 'https://media.s3.eu-west-1.amazonaws.com/a%20b.png',
    P: `${cloud}/image/upload/v16/my_trips/boat.jpg`,
    D: `${cloud}/image/upload/v16/terms.pdf`,
    V: `${cloud}/video/upload/v16/clip.mp4`,
    R: `${cloud}/raw/upload/v16/data.csv`,
    X: `${cloud}/image/private/v16/secret.jpg`,
  };
  const rows = Object.entries(old).map(([name, originalUrl]) => ({ originalUrl, newUrl: `https://new/${name}` }));
  const map = new LinkMap(rows, [['img.example.org', 'res.cloudinary.com/demo']]);
  const rewrite = (text, context) => rewriteText(text, map, { isXml: false, ...context });

  test.each([
    [
      `<img src=${old.A} srcset="${old.A} 1x,//www.example.com/img/a.png?v=3 2x">`,
      '<img src=https://new/A srcset="https://new/A 1x,https://new/A 2x">',
    ],
    [`[![a](${old.A})](${old.B}). See ${old.A}.`, '[![a](https://new/A)](https://new/B). See https://new/A.'],
    [
      `a{background:url(${old.A}),url('http://example.com/img/café (1).png')}`,
      "a{background:url(https://new/A),url('https://new/B')}",
    ],
    [
      `<a href="${old.C.replace('&', '&amp;')}#top" style="x:url(&quot;${old.A}&quot;)">`,
      '<a href="https://new/C#top" style="x:url(&quot;https://new/A&quot;)">',
    ],
    [
      String.raw`{"a":"https:\/\/example.com\/get?id=1\u0026x=2","b":"<img src=\"${old.A}\">"}`,
      String.raw`{"a":"https:\/\/new\/C","b":"<img src=\"https://new/A\">"}`,
    ],
    [
      `(${old.A}?v=2), "${old.A} ", ${old.A}?v=2. Or ${old.A}?`,
      '(https://new/A), "https://new/A ", https://new/A. Or https://new/A?',
    ],
    ['"https://s3.amazonaws.com/media/a+b.png"', '"https://new/S"'],
    ['"https://img.example.org/image/upload/w_9/my_trips/boat"', '"https://new/P?w=9&fit=clip"'],
  ])('replaces the URLs of %s', (text, expected) => {
    expect(rewrite(text)).toMatchObject({ text: expected, left: [] });
    expect(rewrite(expected)).toMatchObject({ text: expected, replaced: 0 });
  });

  test('leaves and lists what only resembles a mapped URL', () => {
    const text = `${old.A}.bak\n${old.A}?w=5\n\n\`${cloud}/image/upload/\${id}\`\nhttps://example.com/about https://other.example/img/a.png "/img/a.png" ${old.X}`;
    const result = rewrite(text);
    expect([result.text, result.left.map(({ line, reason }) => `${line} ${reason}`)]).toEqual([
      text,
      [
        '1 It is not in the map',
        '2 The map has the file, but not with this query',
        '4 It is put together by code',
        '5 The file is private, so it needs a signed link',
      ],
    ]);
  });

  test('takes paths for a site, and escapes for XML', () => {
    expect(rewrite('<img src="/img/a.png"></a> x/img/a.png', { site: 'example.com' }).text).toBe(
      '<img src="https://new/A"></a> x/img/a.png',
    );
    const url = `${cloud}/image/upload/w_9/my_trips/boat.jpg`;
    expect(rewrite(`<a>${url}</a><![CDATA[ ${url} ]]>`, { isXml: true }).text).toBe(
      '<a>https://new/P?w=9&amp;fit=clip</a><![CDATA[ https://new/P?w=9&fit=clip ]]>',
    );
  });

  test.each([
    ['image/upload/v99/my_trips/boat.jpg?_a=BAMA', 'P'],
    [
      'image/upload/c_fill,g_north_west,h_3,w_4/f_auto/q_auto/v1/my_trips/boat',
      'P?w=4&h=3&fit=crop&crop=top,left&auto=format,compress',
    ],
    [
      'image/upload/s--abcdefgh--/c_crop,h_4,w_3,x_1,y_2/c_limit,dpr_2.0,w_9/my_trips/boat.webp',
      'P?rect=1,2,3,4&w=9&fit=max&dpr=2&fm=webp',
    ],
    [
      'image/upload/a_-90/b_rgb:ff000080,c_pad,h_5,q_60,r_max,w_5/my_trips/boat.jpeg',
      'P?orient=270&w=5&h=5&fit=fill&corner-radius=5&bg=80ff0000&q=60',
    ],
    ['image/upload/pg_2/terms.png', 'D?page=2&fm=png'],
    ['video/upload/so_3,w_9/clip.jpg', 'V?at=3&w=9&fit=clip&fm=jpg'],
    ['video/upload/f_auto,q_auto/clip.mp4', 'V'],
    ['raw/upload/fl_attachment/data.csv', 'R?download=1'],
    ['image/upload/c_thumb,g_face,h_5,w_5/my_trips/boat.jpg', 'g_face has no counterpart'],
    ['image/upload/w_0.5/my_trips/boat.jpg', 'w_0.5 has no counterpart'],
    ['image/upload/t_card/my_trips/boat.jpg', 't_card has no counterpart'],
    ['image/upload/w_9/a_90/my_trips/boat.jpg', 'Its steps cannot be done in that order by one link'],
    ['image/upload/w_9/w_5/my_trips/boat.jpg', 'Its steps cannot be done in that order by one link'],
    ['image/upload/other/my_trips/boat.jpg', 'It is not in the map'],
    ['video/upload/w_9/clip.mp4', 'A link does not transform mp4 files'],
  ])('translates %s', (path, expected) => {
    const { text, left } = rewrite(`(${cloud}/${path})`);
    expect(left[0]?.reason ?? decodeURIComponent(text.slice('(https://new/'.length, -1))).toBe(expected);
  });

  test.each(['utf8', 'latin1', 'utf16le'])('changes no other byte of a file in %s', (encoding) => {
    const bytesWith = (url) => Buffer.from(`${encoding === 'latin1' ? '' : '\uFEFF'}café\r\n${url}\r\x1a\n`, encoding);
    const file = asTextFile(bytesWith(old.A));
    expect(file.encode(rewrite(file.text).text)).toEqual(bytesWith('https://new/A'));
  });
});
