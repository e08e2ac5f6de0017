export { PdfError } from './errors.js';
export { canExtractText, extractText, maxTextSourceBytes } from './extract-text.js';
export { sanitizePdf } from './sanitize.js';
