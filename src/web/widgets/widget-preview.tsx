import { createElement } from 'react';
import { preinit } from 'react-dom';
import type { PublicWidget } from '../../contract/public-widgets.js';
import type { Widget } from '../../contract/widgets.js';
import { pageContext } from '../app/index.js';

export const snippetOf = ({ publicKey }: Widget): string =>
  `<script src="${pageContext.baseUrl}/widget.js" data-widget="${publicKey}"></script>`;

/** The real widget, as other sites load it, with nothing sent. */
export function WidgetPreview({ look }: { look: PublicWidget }) {
  preinit('/widget.js', { as: 'script' });
  return (
    <div className="rounded-lg border bg-canvas p-4">
      {createElement('holdfast-upload', { preview: JSON.stringify(look) })}
    </div>
  );
}
