import { type DefaultTreeAdapterTypes as Dom, defaultTreeAdapter, parse, parseFragment, serialize } from 'parse5';

/** Mail programs run and load none of these. */
const dropped = new Set('script link meta base title iframe frame object embed applet video audio'.split(' '));

export const attributeOf = (element: Dom.Element, name: string): string | undefined =>
  element.attrs.find((attribute) => attribute.name === name)?.value;

function clean(parent: Dom.ParentNode, pictures: Dom.Element[]): void {
  parent.childNodes = parent.childNodes.filter((node) => !dropped.has(node.nodeName) && node.nodeName !== '#comment');
  for (const element of parent.childNodes.filter((node) => defaultTreeAdapter.isElementNode(node))) {
    if (element.nodeName === 'img') pictures.push(element);
    const loads = (name: string) =>
      /^(background|srcset|on.*)$/.test(name) || (name === 'src' && element.nodeName !== 'img');
    element.attrs = element.attrs.filter(({ name }) => !loads(name));
    for (const each of element.attrs)
      if (each.name === 'style') each.value = each.value.replace(/url\s*\([^)]*\)?/gi, 'none');
    clean(element, pictures);
  }
}

/** A message's HTML without anything active, and its `img` elements. */
export function parseBody(html: string): { page: Dom.Document; pictures: Dom.Element[] } {
  const page = parse(html);
  const pictures: Dom.Element[] = [];
  clean(page, pictures);
  return { page, pictures };
}

/** The page, with more HTML at the start of its head, and around what its body holds. */
export function wrapBody(page: Dom.Document, added: { head: string; before: string; after: string }): string {
  const childNamed = (parent: Dom.ParentNode | undefined, name: string) =>
    parent?.childNodes.find((node) => node.nodeName === name) as Dom.Element | undefined;
  const nodesOf = (html: string) => parseFragment(html).childNodes;
  const root = childNamed(page, 'html');
  childNamed(root, 'head')?.childNodes.unshift(...nodesOf(`<meta charset="utf-8">${added.head}`));
  childNamed(root, 'body')?.childNodes.unshift(...nodesOf(added.before));
  childNamed(root, 'body')?.childNodes.push(...nodesOf(added.after));
  return `\uFEFF${serialize(page)}`;
}

/** Leaves a picture's description in its place. */
export function replaceWithText(picture: Dom.Element): void {
  const description = attributeOf(picture, 'alt')?.trim();
  if (description && picture.parentNode) {
    defaultTreeAdapter.insertTextBefore(picture.parentNode, `[${description}]`, picture);
  }
  defaultTreeAdapter.detachNode(picture);
}
