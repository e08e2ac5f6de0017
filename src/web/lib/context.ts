import type { PageContext } from '../../contract/page.js';

export const rootElement = document.getElementById('root') as HTMLElement;

/** The server's addresses. */
export const pageContext = JSON.parse(rootElement.dataset.context as string) as PageContext;
