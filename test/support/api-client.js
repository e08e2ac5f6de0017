import { checkAgainstOpenApi } from './openapi-check.js';

/** Calls the API with fixed headers. Every JSON answer is checked against the server's OpenAPI document. */
export class ApiClient {
  constructor(baseUrl, headers = {}) {
    this.baseUrl = baseUrl;
    this.headers = headers;
  }

  with(headers) {
    return new ApiClient(this.baseUrl, { ...this.headers, ...headers });
  }

  /** Resolves with `{status, headers, body}`. `body` is sent as JSON, `bytes` as they are. */
  async request(method, path, { query = {}, body, bytes, headers } = {}) {
    const url = new URL(path, this.baseUrl);
    for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.append(name, value);
    const response = await fetch(url, {
      method,
      headers: { ...(body !== undefined && { 'Content-Type': 'application/json' }), ...this.headers, ...headers },
      body: bytes ?? JSON.stringify(body),
      duplex: 'half',
      redirect: 'manual',
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.startsWith('application/json') && text !== '';
    const answer = { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
    if (isJson) await checkAgainstOpenApi(this.baseUrl, method, url.pathname, answer);
    return answer;
  }

  /** The body of an answer that must be a success. */
  async ok(method, path, options) {
    const { status, body } = await this.request(method, path, options);
    if (status >= 300) throw new Error(`${method} ${path} gave ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  get = (path, options) => this.request('GET', path, options);
  post = (path, options) => this.request('POST', path, options);
  put = (path, options) => this.request('PUT', path, options);
  patch = (path, options) => this.request('PATCH', path, options);
  delete = (path, options) => this.request('DELETE', path, options);
}
