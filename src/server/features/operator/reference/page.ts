import { createHash } from 'node:crypto';
import type { OpenApiDocument } from '../../../http/openapi.js';
import { html, Markup, prose } from './html.js';
import { type Entry, operationView } from './operation-view.js';
import { script, style } from './page-assets.js';
import { schemaView } from './schema-view.js';

/** The main job comes first; the other groups follow by name. */
const leading = ['buckets', 'uploads', 'files', 'folders', 'revisions', 'links', 'signedLinks', 'delivery'];

const titleOf = (tag: string): string =>
  tag
    .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/\b(api|sso)\b|^./g, (word) => word.toUpperCase());

function groupsOf({ paths, webhooks }: OpenApiDocument): [string, Entry[]][] {
  const entries = Object.entries({ ...paths, ...webhooks }).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ method: method.toUpperCase(), path, operation })),
  );
  const tags = new Set([...leading, ...entries.map(({ operation }) => operation.tags[0]).sort()]);
  return [...tags].map((tag) => [tag, entries.filter(({ operation }) => operation.tags[0] === tag)]);
}

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

export function renderPage(document: OpenApiDocument, baseUrl: string): { body: Buffer; policy: string } {
  const groups = groupsOf(document);
  const page = html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Holdfast API reference</title>
  <link rel="icon" href="data:,">
  <style>${new Markup(style)}</style>
</head>
<body>
  <nav aria-label="Groups of routes">
    <input type="search" aria-label="Filter routes" placeholder="Filter routes">
    ${groups.map(([tag]) => html`<a href="#group-${tag}">${titleOf(tag)}</a>`)}
  </nav>
  <main>
    <h1>Holdfast API reference</h1>
    <header id="introduction">
      <p>Version ${document.info.version} at <code>${baseUrl}</code>.
        Also as an <a href="/api/openapi.json">OpenAPI document</a>.</p>
      ${document.info.description.split('\n\n').map((paragraph) => html`<p>${prose(paragraph)}</p>`)}
      <details id="errors">
        <summary>The body of every refusal</summary>${schemaView(document.components.schemas.Error)}
      </details>
    </header>
    <p id="no-match" hidden>No route matches. Try fewer words.</p>
    ${groups.map(
      ([tag, entries]) =>
        html`<section id="group-${tag}"><h2>${titleOf(tag)}</h2>${entries.map((entry) => operationView(entry, baseUrl))}</section>`,
    )}
  </main>
  <script>${new Markup(script)}</script>
</body>
</html>`;
  const sources = `style-src ${hashOf(style)}; script-src ${hashOf(script)}; img-src data:`;
  return {
    body: Buffer.from(page.text),
    policy: `default-src 'none'; ${sources}; base-uri 'none'; frame-ancestors 'none'`,
  };
}
