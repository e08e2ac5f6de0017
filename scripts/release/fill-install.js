// Uses every feature of a running release, through that release's own test support.
const day = 86_400_000;

/** Files with histories. Resolves with the links to check. */
async function addFiles(space, { picture, pdfWith }) {
  const { api, bucket } = space;
  const links = [];
  const put = async (...args) => {
    const file = await space.put(...args);
    links.push(file.url, `${file.url}?v=${file.version}`);
    return file;
  };
  const report = await put(bucket, 'reports/été 2026.txt', 'first');
  await put(bucket, 'reports/été 2026.txt', 'second');
  await api.ok('PATCH', `/api/assets/${report.assetId}/versions/1`, { body: { label: 'Approved', note: 'By legal' } });
  await api.ok('POST', `/api/assets/${report.assetId}/versions/1/promote`);
  await api.ok('POST', `/api/assets/${bucket}/folders`, { query: { path: 'empty/inner' } });

  const photo = await put(bucket, 'photo.png', await picture());
  await api.ok('PUT', `/api/platform/assets/${photo.assetId}/focal-point`, { body: { x: 0.2, y: 0.8 } });
  await api.ok('PUT', '/api/platform/transform-presets/thumb', { body: { w: 8 } });
  links.push(`${photo.url}?w=10`, `${photo.url}?preset=thumb`);
  await put(
    await space.addBucket({ slug: 'papers', settings: { pdf_sanitize_enabled: true } }),
    'a.pdf',
    pdfWith(['Annual figures']),
  );

  const synced = await space.addBucket({ slug: 'synced', settings: { trash_on_delete: true, keep_revisions: 3 } });
  const trashed = await put(synced, 'trashed.txt', 'trashed');
  await api.ok('DELETE', `/api/assets/${synced}/objects`, { query: { key: 'trashed.txt' } });

  const vault = await space.addBucket({ slug: 'vault', isPrivate: true });
  await space.owner.ok('POST', `/api/orgs/${space.id}/encryption`, { query: { enabled: true } });
  const secret = await put(vault, 'secret.txt', 'encrypted and private');
  await put(bucket, 'closed.txt', 'private in a public bucket');
  await api.ok('POST', `/api/assets/${bucket}/objects/visibility`, {
    query: { key: 'closed.txt', visibility: 'private' },
  });
  const sign = (query) =>
    api.ok('POST', `/api/assets/${secret.assetId}/signed-url`, { query: { ttl: 86_400, ...query } });
  const grants = [await sign({ name: 'Press' }), await sign({ revision: 1 }), await sign({ name: 'Revoked' })];
  await api.ok('DELETE', `/api/assets/${secret.assetId}/signed-urls/${grants[2].id}`);
  links.push(...grants.flatMap(({ token }) => [`${secret.url}?token=${token}`, `${secret.url}?v=1&token=${token}`]));
  return { links, report, photo, secret, synced, trashed };
}

/** Files from outsiders, each waiting for its review. */
async function addIntake(space, collectionId) {
  const request = await space.addRequest({ recipientName: 'Ada' });
  await request.send('from a request');
  const form = await space.addForm();
  const submission = await form.start();
  const formFile = await submission.send('from a form', { filename: 'form.txt' });
  await submission.finish();
  const widget = await space.addWidget({ collectionId });
  const widgetFile = await widget.send('from a widget', { filename: 'widget.txt' });
  return {
    pages: [request.link, form.link],
    approvals: [
      { path: `${request.path}/approve`, text: 'from a request', assetId: request.file.assetId },
      { path: `${formFile.path}/decision`, body: { action: 'approve' }, text: 'from a form' },
      { path: `${widgetFile.path}/approve`, text: 'from a widget' },
    ],
  };
}

async function addPeople(server, space, { idp, client, Visitor }) {
  const { owner } = space;
  await space.addMember('viewer');
  await owner.ok('POST', '/api/workspaces/current/invitations', { body: { email: 'invited@example.com' } });
  await server.workspace.owner.ok('POST', `/api/admin/users/${space.ownerId}/password-reset`);
  await owner.ok('PUT', '/api/notifications/preferences', { body: { kinds: { 'schedule.failed': { email: false } } } });
  const sso = { issuer: idp.issuer, ...client, emailDomains: ['sso.example'], enabled: true };
  await owner.ok('PUT', '/api/platform/sso', { body: sso });
  idp.person = { sub: 'grace', email: 'grace@sso.example', email_verified: true };
  await new Visitor({}).signIn(`${server.baseUrl}/api/platform/sso/start/${space.id}`);
}

async function addS3Objects(server, space, { connect, uploadParts }) {
  const { key, s3 } = await connect(server, space.owner);
  const Bucket = 'synced';
  await s3.putObject({ Bucket, Key: 'meta.txt', Body: 'from S3', Metadata: { mtime: '1' }, CacheControl: 'no-cache' });
  await s3.completeMultipartUpload(await uploadParts(s3, { Bucket, Key: 'joined.txt' }, ['one part']));
  return { s3Key: key, openMultipart: await uploadParts(s3, { Bucket, Key: 'open.txt' }, ['waiting part']) };
}

async function importSite(server, { api, bucket }, { site, picture }) {
  const logo = await picture();
  site.answers['/'] = (response) =>
    response.writeHead(200, { 'Content-Type': 'text/html' }).end('<img src="/logo.png">');
  site.answers['/logo.png'] = (response) => response.writeHead(200, { 'Content-Type': 'image/png' }).end(logo);
  const scan = await api.ok('POST', '/api/migration-scans', { body: { url: site.urlOf('/') } });
  await server.settle();
  await api.ok('POST', `/api/migration-scans/${scan.id}/import`, { body: { bucketId: bucket } });
  return scan;
}

async function beginTusUpload(space) {
  const body = { bucketId: space.bucket, files: [{ filename: 'resumed.txt', size: 8 }] };
  const [session] = (await space.api.ok('POST', '/api/upload-batches', { body })).files;
  const headers = { 'Tus-Resumable': '1.0.0', 'Upload-Offset': '0', 'Content-Type': 'application/offset+octet-stream' };
  await fetch(session.tusUrl, { method: 'PATCH', headers, body: 'half' });
  return session;
}

/** Resolves with what a test needs to check the install: its secrets, links, and the work that is pending. */
export async function fillInstall(server, support) {
  const space = await support.collectingWorkspace(server);
  const { api, owner, bucket } = space;
  const { links, report, photo, secret, synced, trashed } = await addFiles(space, support);

  const collection = await space.addCollection();
  await collection.add('kit/logo.txt', 'logo', { version: 1 });
  await collection.visit();
  const locked = await space.addCollection({ name: 'Locked', accessMode: 'password', password: 'open sesame' });
  const { pages, approvals } = await addIntake(space, collection.id);
  await addPeople(server, space, support);

  await api.ok('POST', '/api/platform/domains', { body: { hostname: 'files.holdfast.example' } });
  await api.ok('POST', '/api/platform/migrations', {
    body: { bucketId: bucket, files: [{ filename: 'm.txt', size: 1 }] },
  });
  const conversion = await support.runJob(owner, 'a.png', await support.picture(), 'webp');
  const scan = await importSite(server, space, support);

  const publishAt = new Date(server.now() + day / 2).toISOString();
  await api.ok('POST', `/api/assets/${report.assetId}/scheduled-revisions`, { body: { version: 2, publishAt } });
  const readKey = await owner.ok('POST', '/api/workspaces/current/api-keys', {
    body: { name: 'Reader', scopes: ['assets:read'] },
  });
  const objects = await addS3Objects(server, space, support);
  const tus = await beginTusUpload(space);
  await server.settle();

  const hook = { url: support.receiver.urlOf('/hook'), events: ['asset.revision.published'] };
  const webhook = await api.ok('POST', '/api/platform/webhooks', { body: hook });
  support.receiver.answers['/hook'] = (response) => response.writeHead(503).end();

  const about = ({ assetId }, ...more) => [
    `/api/assets/object/${assetId}/stat`,
    ...['versions', ...more].map((what) => `/api/assets/${assetId}/${what}`),
  ];
  const reads = [
    ...about(report, 'scheduled-revisions'),
    ...about(photo),
    ...about(secret, 'signed-urls'),
    ...pages,
    `/api/assets/${synced}/objects`,
    `/api/assets/${bucket}/objects?prefix=empty/`,
    '/api/assets/_search?q=été',
    '/api/trash',
    '/api/inbox',
    '/api/widgets',
    '/api/s3-keys',
    collection.path,
    `${collection.link}?count=false`,
    `/api/conversions/${conversion.id}`,
    `/api/migration-scans/${scan.id}`,
    ...['members', 'invitations'].map((what) => `/api/workspaces/current/${what}`),
    ...['domains', 'sso', 'transform-presets', 'webhooks'].map((what) => `/api/platform/${what}`),
  ];
  return {
    space,
    links,
    reads,
    facts: {
      workspaceId: space.id,
      email: space.ownerEmail,
      session: owner.headers.Authorization,
      apiKey: space.apiKey,
      readKey: readKey.key,
      ...objects,
      bucket,
      synced,
      trashedId: trashed.assetId,
      scheduledId: report.assetId,
      lockedCollection: locked.link,
      approvals,
      tus,
      webhook,
    },
  };
}
