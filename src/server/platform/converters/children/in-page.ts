// These run inside Chromium, each by itself, so they may use nothing from outside their own bodies.

/** Lets what would scroll take the room that it needs, since paper does not scroll. Returns the page's width. */
export function expandScrollAreas(): number {
  const set = (element: HTMLElement, styles: Record<string, string>) => {
    for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value, 'important');
  };
  const scrolls = (overflow: string) => overflow === 'auto' || overflow === 'scroll';
  const elements = [...document.querySelectorAll<HTMLElement>('body, body *')];
  for (const element of elements.filter(({ tagName }) => tagName === 'PRE')) {
    set(element, { 'white-space': 'pre-wrap', 'overflow-wrap': 'anywhere' });
  }
  for (const element of elements) {
    const { overflowX, overflowY } = getComputedStyle(element);
    const isTall = scrolls(overflowY) && element.scrollHeight > element.clientHeight + 1;
    // A page or a card that hides its overflow shows a wide table on a desktop, but would clip it on paper.
    const clipsTable =
      /^(hidden|clip)$/.test(overflowX) &&
      element.clientHeight > 1 &&
      element.clientWidth > 1 &&
      !!element.querySelector('table');
    const isWide = (scrolls(overflowX) || clipsTable) && element.scrollWidth > element.clientWidth + 1;
    if (!isTall && !isWide) continue;
    for (let box: HTMLElement | null = element; box; box = box.parentElement) {
      set(box, { overflow: 'visible', ...(isTall && { height: 'auto', 'max-height': 'none' }) });
    }
  }
  const { documentElement: root, body } = document;
  // Chromium cuts off what overflows to the left, so the page turns while its parts keep their direction.
  if (body && getComputedStyle(body).direction === 'rtl' && root.scrollWidth > root.clientWidth) {
    for (const part of body.querySelectorAll<HTMLElement>(':scope > *')) {
      set(part, { direction: getComputedStyle(part).direction });
    }
    for (const frame of [root, body]) set(frame, { direction: 'ltr' });
  }
  return Math.max(root.scrollWidth, body?.scrollWidth ?? 0);
}

export function statesPageSize(): boolean {
  const sheets = [...document.querySelectorAll('style')].map(({ textContent }) => textContent ?? '');
  return sheets.some((css) => /@page[^{]*\{[^}]*(?<![\w-])size\s*:\s*(?!auto|\s)/.test(css));
}

/** The page without what a reader does not see. `data-flow` keeps the line breaks that came from style sheets. */
export function visibleHtml(): string {
  const hidden: ChildNode[] = [];
  const marks: [Element, string][] = [];
  function visit(element: Element): void {
    const style = getComputedStyle(element);
    const { width, height, right, bottom } = element.getBoundingClientRect();
    const isClipped = style.overflow !== 'visible' && (width <= 1 || height <= 1) && style.display !== 'inline';
    const isOffPage =
      /^(absolute|fixed)$/.test(style.position) && (right < 0 || bottom < 0) && style.direction === 'ltr';
    const isFrame = element.matches('html, body');
    if (style.display === 'none' || (!isFrame && (style.opacity === '0' || isClipped || isOffPage))) {
      if (!element.matches('style')) hidden.push(element);
      return;
    }
    const isBlock = /^(block|flex|grid|table-row)$/.test(style.display);
    if (isBlock && style.whiteSpace.startsWith('pre')) marks.push([element, 'pre']);
    else if (isBlock && element.matches('span, a, b, i, em, strong, small, label')) marks.push([element, 'block']);
    const hidesText = style.visibility !== 'visible' || style.fontSize === '0px';
    const isFolded = element.matches('details:not([open])');
    for (const child of element.childNodes) {
      if (isFolded && child.nodeName !== 'SUMMARY') hidden.push(child);
      else if (child instanceof Element) visit(child);
      else if (hidesText) hidden.push(child);
    }
  }
  if (document.body) visit(document.body);
  const fields = document.querySelectorAll<HTMLInputElement | HTMLSelectElement>(
    'select, input:not([type=password], [type=checkbox], [type=radio])',
  );
  for (const [element, flow] of marks) element.setAttribute('data-flow', flow);
  for (const node of hidden) node.remove();
  for (const field of fields) {
    field.replaceWith(field instanceof HTMLSelectElement ? (field.selectedOptions[0]?.text ?? '') : field.value);
  }
  for (const element of document.querySelectorAll('script, iframe, link, base')) element.remove();
  return `<!DOCTYPE html>${document.documentElement.outerHTML}`;
}

export const countFrames = (): number => document.querySelectorAll('iframe[srcdoc]').length;

export const hasScripts = (): boolean => document.querySelector('script:not([type*=json])') !== null;

export const shownCharacters = (): string => [...new Set(document.body?.textContent)].slice(0, 30_000).join('');
