import { defineUploader, tagName } from './uploader.js';

const script = document.currentScript as HTMLScriptElement;
if (!customElements.get(tagName)) defineUploader(new URL('.', script.src).href);

const { widget, target } = script.dataset;

function place(publicKey: string): void {
  const uploader = document.createElement(tagName);
  uploader.setAttribute('widget', publicKey);
  const parent = target ? document.querySelector(target) : null;
  if (target && !parent) console.error(`Holdfast widget: no element matches data-target="${target}"`);
  if (parent) parent.append(uploader);
  else if (document.body.contains(script)) script.after(uploader);
  else document.body.append(uploader);
}

if (widget) {
  // A script in the head, or above its target, runs before there is anywhere to put the widget.
  const mustWait = document.readyState === 'loading' && (target || !document.body);
  if (mustWait) document.addEventListener('DOMContentLoaded', () => place(widget));
  else place(widget);
}
