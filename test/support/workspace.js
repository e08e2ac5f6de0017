import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

export const password = 'correct horse battery';

export const putBytes = (url, bytes) =>
  fetch(url, { method: 'PUT', body: bytes, headers: { 'Content-Type': 'application/octet-stream' } });

async function mustPut(url, bytes) {
  const response = await putBytes(url, bytes);
  if (!response.ok) throw new Error(`The upload gave ${response.status}: ${await response.text()}`);
}

async function addUser(server) {
  const email = `${randomUUID().slice(0, 8)}@example.com`;
  return { email, userId: await server.order('addUser', { email, password }) };
}

/** A workspace with `api` (a key with every scope), `owner` (a session), and the steps that most tests begin with. */
export class TestWorkspace {
  static async create(server, { plan = 'self_hosted', name = 'Test workspace' } = {}) {
    const owner = await addUser(server);
    return TestWorkspace.open(server, {
      ...owner,
      ...(await server.order('addWorkspace', { name, plan, ownerId: owner.userId })),
    });
  }

  static async open(server, { workspaceId, apiKey, userId, email }) {
    const api = server.anonymous.with({ 'X-API-Key': apiKey });
    const workspace = Object.assign(new TestWorkspace(), {
      server,
      id: workspaceId,
      apiKey,
      api,
      ownerId: userId,
      ownerEmail: email,
    });
    await workspace.signInAgain();
    return workspace;
  }

  async #session(userId) {
    const token = await this.server.order('signIn', userId);
    return this.server.anonymous.with({ Authorization: `Bearer ${token}`, 'X-Workspace-Id': this.id });
  }

  async signInAgain() {
    this.owner = await this.#session(this.ownerId);
  }

  /** A session of a new member, with their `userId` and `email`. */
  async addMember(role) {
    const user = await addUser(this.server);
    await this.server.order('addMember', { workspace_id: this.id, user_id: user.userId, role });
    return Object.assign(await this.#session(user.userId), user);
  }

  async addKey(scopes) {
    const { key } = await this.owner.ok('POST', '/api/workspaces/current/api-keys', { body: { name: 'Key', scopes } });
    return this.server.anonymous.with({ 'X-API-Key': key });
  }

  /** Public unless told otherwise. Resolves with its id. */
  async addBucket({ name = 'Bucket', slug, isPrivate = false, settings } = {}) {
    const { id } = await this.owner.ok('POST', '/api/assets/', { body: { name, slug } });
    await this.owner.ok('POST', `/api/assets/${id}/privacy`, { query: { is_private: isPrivate } });
    if (settings) await this.owner.ok('POST', `/api/assets/${id}/settings`, { body: settings });
    return id;
  }

  /** Sends bytes to a temporary upload and resolves with its key. */
  async stage(bucketId, bytes, contentType) {
    const query = { size: Buffer.byteLength(bytes), content_type: contentType };
    const { uploadUrl, tempKey } = await this.owner.ok('POST', `/api/assets/${bucketId}/objects/upload-temp`, {
      query,
    });
    await mustPut(uploadUrl, bytes);
    return tempKey;
  }

  /** Creates or replaces the file at a key. Resolves with `{assetId, version, url}`. */
  async put(bucketId, key, bytes, { contentType } = {}) {
    const query = { key, upload_temp_key: await this.stage(bucketId, bytes, contentType) };
    const { objectAssetId, version } = await this.owner.ok('POST', `/api/assets/${bucketId}/objects/replace`, {
      query,
    });
    return { assetId: objectAssetId, version, url: this.linkTo(objectAssetId) };
  }

  /** Uploads through a batch, and resolves with the session once it is past `committing`. */
  async upload(bucketId, filename, bytes, { path, contentType } = {}) {
    const files = [{ filename, size: Buffer.byteLength(bytes), path, contentType }];
    const batch = await this.owner.ok('POST', '/api/upload-batches', { body: { bucketId, files } });
    await mustPut(batch.files[0].uploadUrl, bytes);
    await this.owner.ok('POST', `/api/upload-sessions/${batch.files[0].id}/complete`);
    for (;;) {
      const [session] = (await this.owner.ok('GET', `/api/upload-batches/${batch.id}`)).files;
      if (session.status !== 'committing' || session.error) return session;
      await sleep(10);
    }
  }

  linkTo(assetId) {
    return `${this.server.deliveryUrl}/a/${assetId}`;
  }
}
