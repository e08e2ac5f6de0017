import type { PublicWidget } from '../contract/public-widgets.js';
import { acceptOf, describeTypes } from '../contract/type-words.js';
import { styles } from './styles.js';

/** Everything is built from properties, never from markup, so names and texts stay text. */
function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Node[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function formatSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['bytes', 'KB', 'MB', 'GB'][power]}`;
}

export interface Row {
  advance(loaded: number): void;
  end(outcome: 'done' | 'failed', text: string): void;
}

export class View {
  readonly #input = element('input', { type: 'file', hidden: true });
  readonly #button = element('button', { type: 'button', hidden: true });
  readonly #hint = element('p', { id: 'hint', textContent: 'Loading…' });
  readonly #list = element('ul');
  readonly #box = element('div', { className: 'box' }, this.#button, this.#input, this.#hint, this.#list);

  constructor(root: ShadowRoot, onFiles: (files: File[]) => void) {
    root.adoptedStyleSheets = [styles];
    root.append(this.#box);
    this.#box.part.add('box');
    this.#button.part.add('button');
    this.#button.setAttribute('aria-describedby', 'hint');
    this.#list.setAttribute('aria-live', 'polite');
    this.#button.onclick = () => this.#input.click();
    this.#input.onchange = () => {
      onFiles([...(this.#input.files ?? [])]);
      this.#input.value = '';
    };
    const hover = (isOver: boolean) => (event: DragEvent) => {
      event.preventDefault();
      this.#box.classList.toggle('over', isOver);
    };
    this.#box.ondragover = hover(true);
    this.#box.ondragleave = hover(false);
    this.#box.ondrop = (event) => {
      hover(false)(event);
      onFiles([...(event.dataTransfer?.files ?? [])]);
    };
  }

  show({ mode, theme, buttonText, acceptedTypes, maxBytes }: PublicWidget): void {
    this.#box.dataset.theme = theme;
    Object.assign(this.#button, { textContent: buttonText, hidden: false });
    Object.assign(this.#input, { accept: acceptOf(acceptedTypes), multiple: mode === 'create' });
    const limit = `up to ${formatSize(maxBytes)}`.replaceAll(' ', '\u00a0');
    this.#hint.textContent = `or drop it here · ${describeTypes(acceptedTypes)} · ${limit}`;
  }

  showUnavailable(): void {
    this.#button.hidden = true;
    this.#hint.textContent = 'Uploads are not available on this page.';
  }

  addRow({ name, size }: File): Row {
    const bar = element('progress', { max: size || 1, value: 0, ariaLabel: `Uploading ${name}` });
    this.#list.append(element('li', {}, element('div', { textContent: name }), bar));
    return {
      advance: (loaded) => Object.assign(bar, { value: loaded }),
      end: (outcome, text) => bar.replaceWith(element('p', { className: outcome, textContent: text })),
    };
  }
}
