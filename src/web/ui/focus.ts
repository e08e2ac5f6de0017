// When the focused element is removed or disabled, a browser sends the keyboard back to the top of the page.

/** An element that had the focus, and where it stood: its ancestors from the inside out, with its position in each. */
interface Place {
  element: HTMLElement;
  trail: { parent: HTMLElement; index: number }[];
}

/** Text fields are left out, because focusing one opens a phone's keyboard. */
const controls = ':is(a[href], button, summary, [type=checkbox], [tabindex="0"]):not([tabindex="-1"])';

/** The last place in each layer (the page, a dialog, a menu, a toast), the most recent last. */
const places = new Map<HTMLElement, Place>();
/** What holds the focus only because something else lost it. */
let standIn: Element | null = null;
/** A disabled control, which gets the focus back if it is enabled before the person moves on. */
let awaited: HTMLElement | undefined;

function remember(element: HTMLElement): void {
  const trail: Place['trail'] = [];
  let layer = element;
  while (layer.parentElement && !layer.parentElement.matches('body, [data-toasts]')) {
    trail.push({ parent: layer.parentElement, index: [...layer.parentElement.children].indexOf(layer) });
    layer = layer.parentElement;
  }
  for (const known of places.keys()) if (known === layer || !known.isConnected) places.delete(known);
  places.set(layer, { element, trail });
}

function tryFocus(element: HTMLElement): boolean {
  element.focus({ preventScroll: true });
  return document.activeElement === element;
}

/** Lets a plain container hold the focus, so that Tab goes on from there. */
function focusContainer(element: HTMLElement): boolean {
  if (!element.hasAttribute('tabindex')) {
    element.tabIndex = -1;
    element.dataset.holdsFocus = '';
  }
  return tryFocus(element);
}

/** The first control that follows where a removed element stood, else one before it, else what contained it. */
function focusNeighbour({ trail }: Place): boolean {
  const spot = trail.find(({ parent }) => parent.isConnected);
  if (!spot) return false;
  const { parent, index } = spot;
  // A whole screen or tab has changed, and is read from its start.
  if (parent.matches('#root, main, [role=tabpanel]')) return focusContainer(parent.querySelector('main') ?? parent);
  const children = [...parent.children] as HTMLElement[];
  const nearestFirst = [...children.slice(index), ...children.slice(0, index).reverse()];
  const candidates = nearestFirst.flatMap((child) =>
    child.matches(controls) ? [child] : [...child.querySelectorAll<HTMLElement>(controls)],
  );
  return candidates.some(tryFocus) || focusContainer(parent.closest('[role=grid]') ?? parent);
}

function focusNear(place: Place): boolean {
  const { element, trail } = place;
  const isDisabled = element.isConnected && element.matches(':disabled');
  // Not the next button, which a second Enter would press.
  const found = isDisabled
    ? trail.some(({ parent }) => !parent.matches(':disabled') && focusContainer(parent))
    : focusNeighbour(place);
  if (found) standIn = document.activeElement;
  if (found && isDisabled) awaited = element;
  return found;
}

/** Whether nobody chose where the focus is, so that a screen may take it. */
export const isFocusFree = (): boolean => [document.body, standIn].includes(document.activeElement);

/** If nothing has the focus, gives it to what had it last, or to a neighbour of that. */
export function returnFocus(): void {
  const active = document.activeElement;
  if (active !== document.body && !active?.matches(':disabled')) return;
  const modal = [...document.querySelectorAll('[data-modal]')].at(-1);
  for (const [layer, place] of [...places].reverse()) {
    const isCovered = modal && layer.compareDocumentPosition(modal) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (isCovered) continue;
    if ((!place.element.matches(':disabled') && tryFocus(place.element)) || focusNear(place)) return;
  }
  const main = document.querySelector('main');
  if (main && !modal && focusContainer(main)) standIn = main;
}

/** Watches the whole page, so that no screen has to look after the focus itself. */
export function keepFocus(): void {
  document.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    if (target !== standIn) {
      standIn = null;
      awaited = undefined;
    }
    for (const container of document.querySelectorAll<HTMLElement>('[data-holds-focus]')) {
      if (container === target) continue;
      container.removeAttribute('tabindex');
      delete container.dataset.holdsFocus;
    }
    remember(target);
  });
  // A click does not focus a menu's button, nor any button in Safari.
  document.addEventListener(
    'pointerdown',
    ({ target }) => {
      const button = (target as Element).closest<HTMLElement>('button:enabled');
      if (button) remember(button);
    },
    { capture: true },
  );
  new MutationObserver(() => {
    if (awaited?.isConnected && !awaited.matches(':disabled')) tryFocus(awaited);
    const last = [...places.values()].at(-1)?.element;
    if (last && (!last.isConnected || last.matches(':disabled'))) returnFocus();
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}
