/** Work on a PDF did not succeed. Only `busy` says nothing about the file, and is worth another try at once. */
export class PdfError extends Error {
  constructor(
    readonly kind: 'unreadable' | 'too_large' | 'busy',
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
