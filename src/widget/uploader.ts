import type { PublicWidget } from '../contract/public-widgets.js';
import { readWidget, UploadError, upload } from './api.js';
import { formatSize, type Row, View } from './view.js';

export const tagName = 'holdfast-upload';

/** `<holdfast-upload widget="wdg_…">`. With `preview` (a widget's look, as JSON) it calls no server. */
class Uploader extends HTMLElement {
  static readonly observedAttributes = ['widget', 'preview'];
  static baseUrl: string;
  readonly #view = new View(this.attachShadow({ mode: 'open' }), (files) => this.#take(files));
  #widget: PublicWidget | undefined;
  #queue = Promise.resolve();

  get #url(): string {
    return `${Uploader.baseUrl}api/public/widgets/${encodeURIComponent(this.getAttribute('widget') ?? '')}`;
  }

  async attributeChangedCallback(): Promise<void> {
    const preview = this.getAttribute('preview');
    try {
      const widget: PublicWidget = preview ? JSON.parse(preview) : await readWidget(this.#url);
      this.#widget = widget;
      this.#view.show(widget);
      this.#emit('ready', {});
    } catch (error) {
      this.#widget = undefined;
      this.#view.showUnavailable();
      // A browser hides the refusal of an origin from scripts, so the causes cannot be told apart here.
      const message = `Check that the widget exists, is active, and lists ${location.origin} as an allowed origin.`;
      console.error(`Holdfast widget: ${message}`);
      this.#emit('error', { file: null, message, status: (error as UploadError).status ?? 0 });
    }
  }

  #take(files: File[]): void {
    const widget = this.#widget;
    if (!widget) return;
    for (const [index, file] of files.entries()) {
      const row = this.#view.addRow(file);
      const problem = index > 0 && widget.mode === 'replace' ? 'Send one file at a time.' : sizeProblem(file, widget);
      if (problem) this.#fail(file, row, new UploadError(problem));
      else if (this.hasAttribute('preview')) row.end('done', 'This is a preview, so nothing was sent.');
      else
        this.#queue = this.#queue.then(() =>
          this.#send(widget, file, row).catch((error) => this.#fail(file, row, error)),
        );
    }
  }

  async #send({ mode }: PublicWidget, file: File, row: Row): Promise<void> {
    this.#emit('start', { file });
    const { status, assetId } = await upload(this.#url, mode, file, (loaded) => {
      row.advance(loaded);
      this.#emit('progress', { file, loaded, total: file.size });
    });
    row.end('done', status === 'published' ? 'Uploaded.' : 'Received. It will be reviewed.');
    this.#emit('complete', { file, status, assetId });
  }

  #fail(file: File, row: Row, { message, status }: UploadError): void {
    row.end('failed', message);
    this.#emit('error', { file, message, status });
  }

  #emit(name: string, detail: object): void {
    this.dispatchEvent(new CustomEvent(`holdfast:${name}`, { detail, bubbles: true, composed: true }));
  }
}

function sizeProblem({ size }: File, { maxBytes }: PublicWidget): string | undefined {
  if (size === 0) return 'This file is empty.';
  return size > maxBytes ? `This file has ${formatSize(size)}; the limit is ${formatSize(maxBytes)}.` : undefined;
}

export function defineUploader(baseUrl: string): void {
  Uploader.baseUrl = baseUrl;
  customElements.define(tagName, Uploader);
}
