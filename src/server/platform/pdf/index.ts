export { PdfError } from './errors.js';
export { canExtractText, extractText, maxTextSourceBytes } from './extract-text.js';
export { countPages, maxPagedPdfBytes, renderPage } from './render-page.js';
export { sanitizePdf } from './sanitize.js';
