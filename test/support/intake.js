import { randomUUID } from 'node:crypto';
import { putBytes } from './workspace.js';

export const textAt = async (url) => (await fetch(url)).text();
export const statusAt = async (url) => (await fetch(url, { method: 'HEAD' })).status;
export const statusOf = async (answer) => (await answer).status;
/** An instant that far ahead of the server's clock. */
export const ahead = (server, milliseconds) => new Date(server.now() + milliseconds).toISOString();

/** A workspace with a public `bucket`, and the outsider's side of each way to send it a file. */
export async function intakeWorkspace(server, options) {
  const workspace = await server.addWorkspace(options);
  const { owner } = workspace;
  const { anonymous } = server;
  const bucket = await workspace.addBucket();

  async function addRequest(body = {}, content = 'old') {
    const file = await workspace.put(bucket, `${randomUUID()}.txt`, content);
    const request = await owner.ok('POST', `/api/assets/${file.assetId}/replacement-requests`, { body });
    const link = `/api/replacement-requests/${request.token}`;
    async function send(bytes, filename = 'new.txt', contentType = undefined) {
      const upload = await anonymous.ok('POST', `${link}/upload`, { body: { size: Buffer.byteLength(bytes) } });
      await putBytes(upload.uploadUrl, bytes);
      await anonymous.ok('POST', `${link}/submit`, { body: { tempKey: upload.tempKey, filename, contentType } });
      return upload;
    }
    return { ...request, file, link, send, path: `/api/assets/${file.assetId}/replacement-requests/${request.id}` };
  }

  const formBody = (files = [{}], details = {}) => ({
    name: 'Press kit',
    expiresAt: ahead(server, 86_400_000),
    files: files.map((file, index) => ({ label: `File ${index + 1}`, maxBytes: 10_000, bucketId: bucket, ...file })),
    ...details,
  });

  async function addForm(files, details) {
    const form = await owner.ok('POST', '/api/request-forms', { body: formBody(files, details) });
    const link = `/api/public/request-forms/${form.token}`;
    const fields = (await anonymous.ok('GET', link)).files;
    async function start(body = {}) {
      const { id } = await anonymous.ok('POST', `${link}/submissions`, { body });
      const path = `${link}/submissions/${id}`;
      const announce = (file, field = 0) =>
        anonymous.post(`${path}/uploads`, { body: { fieldId: fields[field].id, filename: 'a.txt', size: 3, ...file } });
      const confirm = (fileId) => anonymous.post(`${path}/uploads/complete`, { body: { fileId } });
      async function send(bytes, file = {}, field = 0) {
        const { fileId, uploadUrl } = (await announce({ size: Buffer.byteLength(bytes), ...file }, field)).body;
        await putBytes(uploadUrl, bytes);
        return { ...(await confirm(fileId)), fileId, uploadUrl, path: `/api/request-forms/files/${fileId}` };
      }
      return { id, announce, confirm, send, finish: () => anonymous.post(`${path}/complete`) };
    }
    return { ...form, link, fields, start, path: `/api/request-forms/${form.id}` };
  }

  const origin = 'https://shop.example';
  const widgetBody = (body) => ({ name: 'Photos', allowedOrigins: [origin], destinationBucketId: bucket, ...body });

  async function addWidget(body) {
    const widget = await owner.ok('POST', '/api/widgets', { body: widgetBody(body) });
    const link = `/api/public/widgets/${widget.publicKey}`;
    const initialize = (file, from = origin) =>
      anonymous.post(`${link}/initialize`, {
        body: { filename: 'a.txt', size: 3, ...file },
        headers: { Origin: from },
      });
    const complete = (token, from = origin) =>
      anonymous.post(`${link}/complete`, { headers: { Origin: from, Authorization: `Bearer ${token}` } });
    async function send(bytes, file) {
      const { sessionToken, uploadUrl } = (await initialize({ size: Buffer.byteLength(bytes), ...file })).body;
      await putBytes(uploadUrl, bytes);
      const answer = await complete(sessionToken);
      const [newest] = await owner.ok('GET', '/api/widget-submissions');
      return { ...answer, sessionToken, uploadUrl, path: `/api/widget-submissions/${newest?.id}` };
    }
    return { ...widget, link, initialize, complete, send, path: `/api/widgets/${widget.id}` };
  }

  const rowsOf = (columns, table, rest = '') =>
    server.sql(`select ${columns} from ${table} where workspace_id = '${workspace.id}' ${rest}`);

  return Object.assign(workspace, {
    bucket,
    origin,
    addRequest,
    formBody,
    addForm,
    widgetBody,
    addWidget,
    inbox: () => owner.ok('GET', '/api/inbox'),
    revisionsOf: (assetId) => owner.ok('GET', `/api/assets/${assetId}/versions`),
    assetAt: async (key, bucketId = bucket) =>
      (await rowsOf('id', 'files', `and bucket_id = '${bucketId}' and key = '${key}'`))[0]?.id,
    reserved: async () =>
      (await server.sql(`select reserved_bytes from workspaces where id = '${workspace.id}'`))[0].reserved_bytes,
    notices: () => rowsOf('kind, title, body', 'notifications', 'order by id'),
    events: async (type) =>
      (await rowsOf('data', 'events', `and type = '${type}' order by id`)).map(({ data }) => JSON.parse(data)),
  });
}
