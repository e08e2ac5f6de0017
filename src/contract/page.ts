/** What the server writes into every HTML page for its script to read. */
export interface PageContext {
  baseUrl: string;
  portalUrl: string;
  deliveryUrl: string;
  s3Url: string;
  /** For a public page: the name of its `<name>.public.tsx`, and that component's props. */
  page?: string;
  props?: Record<string, unknown>;
}
