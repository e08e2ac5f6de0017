import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import type { MediaType } from '../../../../../contract/site-import-terms.js';
import { mediaTypeOfName, resolveUrl } from '../../fetching/index.js';
import { findInCss } from './css.js';
import { decodeMarkup, type Resolver, resolverFor, type Source } from './decode.js';
import { addMedia, addUrl, type Findings, noFindings } from './findings.js';
import { findInLinkedData } from './linked-data.js';

const lazySources = ['data-src', 'data-lazy-src', 'data-lazy', 'data-original'];
const sourceSets = ['srcset', 'data-srcset', 'data-lazy-srcset', 'imagesrcset', 'data-bgset'];
const pictureAttributes = ['poster', 'data-poster', 'background'];
const lazyBackgrounds = ['data-bg', 'data-background', 'data-background-image', 'data-bg-image'];
const sharedMedia = /^(?:og|twitter):(image|video|audio)(?::(?:url|secure_url|src))?$|^msapplication-tileimage$/;
/** Microdata says in attributes what JSON-LD says in a script. */
const mediaProperties = /^(image|logo|photo|thumbnailurl|contenturl)$/;
const iconRelation = /(^|[\s-])icon(\s|-precomposed|$)|\bimage_src\b|\bapple-touch-startup-image\b/;

/** As the HTML standard reads them: a URL runs to the next white space, so only commas at its end separate. */
const urlsOfSourceSet = (value: string): string[] =>
  [...value.matchAll(/([^\t\n\f\r ,](?:[^\t\n\f\r ]*[^\t\n\f\r ,])?)(?:,+|[^,]*)/g)].map((match) => match[1] as string);

/** In document order, without recursion: a page may nest deeper than the stack. */
function* elementsOf(document: Tree.Document): Iterable<Tree.Element> {
  const stack: Tree.ChildNode[] = document.childNodes.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!('tagName' in node)) continue;
    yield node;
    const { childNodes } = 'content' in node ? node.content : node;
    for (const child of childNodes.toReversed()) stack.push(child);
  }
}

const attributeOf = (element: Tree.Element, name: string): string =>
  element.attrs.find((attribute) => attribute.name === name)?.value ?? '';

const textOf = (element: Tree.Element): string =>
  element.childNodes.map((node) => ('value' in node ? node.value : '')).join('');

function findInElement(element: Tree.Element, resolve: Resolver, findings: Findings): void {
  const value = (name: string) => attributeOf(element, name);
  const keyword = (name: string) => value(name).trim().toLowerCase();
  // One element is one use of a file, even if both `src` and `srcset` name it.
  const uses = new Map<string | undefined, MediaType>();
  const use = (reference: string, type: MediaType) => uses.set(resolve(reference), type);
  const useSources = (type: MediaType) => {
    for (const name of ['src', ...lazySources]) use(value(name), type);
  };
  /** For a URL that may as well be a page. */
  const link = (reference: string) => {
    const url = resolve(reference);
    const type = url && mediaTypeOfName(new URL(url).pathname);
    if (type) uses.set(url, type);
    else addUrl(findings.links, url);
  };

  switch (element.tagName) {
    case 'img':
      useSources('image');
      break;
    case 'input':
      if (keyword('type') === 'image') useSources('image');
      break;
    case 'video':
    case 'audio':
      useSources(element.tagName);
      break;
    case 'source':
      useSources(element.parentNode?.nodeName === 'audio' ? 'audio' : 'video');
      break;
    case 'track':
      useSources('document');
      break;
    case 'image':
    case 'use':
      use(value('href'), 'image');
      break;
    case 'a':
    case 'area':
      link(value('href'));
      break;
    case 'object':
      link(value('data'));
      break;
    case 'embed':
    case 'iframe':
    case 'frame':
      for (const name of ['src', ...lazySources]) link(value(name));
      break;
    case 'link': {
      const relation = keyword('rel');
      const as = keyword('as');
      if (/\bstylesheet\b/.test(relation) || as === 'style') addUrl(findings.stylesheets, resolve(value('href')));
      else if (iconRelation.test(relation)) use(value('href'), 'image');
      else if (/^(image|video|audio|font)$/.test(as)) use(value('href'), as as MediaType);
      else if (/^(next|prev|enclosure)$/.test(relation) || mediaProperties.test(keyword('itemprop')))
        link(value('href'));
      break;
    }
    case 'meta': {
      const shared = sharedMedia.exec(keyword('property') || keyword('name'));
      // A shared video is often a player's page.
      if (shared?.[1] === 'video' || shared?.[1] === 'audio') link(value('content'));
      else if (shared) use(value('content'), 'image');
      else if (mediaProperties.test(keyword('itemprop'))) link(value('content'));
      else if (keyword('http-equiv') === 'refresh') link(/url\s*=\s*['"]?([^'"]*)/i.exec(value('content'))?.[1] ?? '');
      break;
    }
    case 'script':
      if (keyword('type').startsWith('application/ld+json')) findInLinkedData(textOf(element), resolve, findings);
      break;
    case 'style':
      findInCss(textOf(element), resolve, findings);
  }

  for (const { name, value: text } of element.attrs) {
    const isBackground = lazyBackgrounds.includes(name);
    if (sourceSets.includes(name)) for (const url of urlsOfSourceSet(text)) use(url, 'image');
    else if (pictureAttributes.includes(name)) use(text, 'image');
    else if (name === 'style' || (isBackground && /url\(/i.test(text))) findInCss(text, resolve, findings);
    else if (isBackground || lazySources.includes(name)) {
      // Scripts keep colours and other things under these names too, so it must look like a file.
      const type = mediaTypeOfName(URL.parse(resolve(text) ?? '')?.pathname ?? '');
      if (type) use(text, type);
    }
  }
  for (const [url, type] of uses) addMedia(findings, url, type);
}

export function readPage(source: Source): Findings {
  const { text, encoding } = decodeMarkup(source);
  // Without scripting, `noscript` holds elements: lazy loaders keep the real picture there.
  const elements = [...elementsOf(parse(text, { scriptingEnabled: false }))];
  const base = elements.find((element) => element.tagName === 'base' && attributeOf(element, 'href'));
  const resolve = resolverFor((base && resolveUrl(attributeOf(base, 'href'), source.url)) ?? source.url, encoding);
  const findings = noFindings();
  for (const element of elements) findInElement(element, resolve, findings);
  return findings;
}
