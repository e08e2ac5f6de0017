import { type DefaultTreeAdapterTypes as Dom, defaultTreeAdapter, parse, serialize } from 'parse5';

/** These run, load or hide something, and are no part of what the reader sees. */
const dropped = new Set(
  'script style link meta base title iframe frame object embed applet svg video audio'.split(' '),
);
const blocks = new Set('p div br tr li h1 h2 h3 h4 h5 h6 blockquote pre table hr'.split(' '));

export const attributeOf = (element: Dom.Element, name: string): string | undefined =>
  element.attrs.find((attribute) => attribute.name === name)?.value;

function clean(parent: Dom.ParentNode, pictures: Dom.Element[]): void {
  parent.childNodes = parent.childNodes.filter((node) => !dropped.has(node.nodeName) && node.nodeName !== '#comment');
  for (const element of parent.childNodes.filter((node) => defaultTreeAdapter.isElementNode(node))) {
    if (element.nodeName === 'img') pictures.push(element);
    const loads = (name: string) =>
      /^(background|srcset|on.*)$/.test(name) || (name === 'src' && element.nodeName !== 'img');
    element.attrs = element.attrs.filter(({ name, value }) => !loads(name) && !/url\s*\(/i.test(value));
    clean(element, pictures);
  }
}

/** A message's HTML without anything active, and its `img` elements. */
export function parseBody(html: string): { body: Dom.ParentNode; pictures: Dom.Element[] } {
  const childNamed = (parent: Dom.ParentNode | undefined, name: string) =>
    parent?.childNodes.find((node) => node.nodeName === name) as Dom.Element | undefined;
  const body = childNamed(childNamed(parse(html), 'html'), 'body') ?? defaultTreeAdapter.createDocumentFragment();
  const pictures: Dom.Element[] = [];
  clean(body, pictures);
  return { body, pictures };
}

export const htmlOf = (body: Dom.ParentNode): string => serialize(body);

function toPlainText(node: Dom.Node): string {
  if (defaultTreeAdapter.isTextNode(node)) return node.value.replace(/\s+/g, ' ');
  const inner = 'childNodes' in node ? node.childNodes.map(toPlainText).join('') : '';
  if (node.nodeName === 'br') return '\n';
  return blocks.has(node.nodeName) ? `\n${inner}\n` : /^t[dh]$/.test(node.nodeName) ? `${inner}\t` : inner;
}

export const textOf = (body: Dom.ParentNode): string =>
  toPlainText(body)
    .split('\n')
    .map((line) => line.trim())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();

/** Leaves a picture's description in its place. */
export function replaceWithText(picture: Dom.Element): void {
  const description = attributeOf(picture, 'alt')?.trim();
  if (description && picture.parentNode) {
    defaultTreeAdapter.insertTextBefore(picture.parentNode, `[${description}]`, picture);
  }
  defaultTreeAdapter.detachNode(picture);
}
