import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { findProgram, root } from './find-program.js';
import { freePort } from './ports.js';

const run = promisify(execFile);

const accepts = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });

async function launch(folder, program, args, { env, isReady }) {
  const child = spawn(findProgram(program), args, { cwd: folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  while (!(await isReady(log))) {
    if (child.exitCode !== null) throw new Error(`${program} did not start: ${log}`);
    await sleep(50);
  }
  return async () => {
    if (child.kill()) await once(child, 'exit');
    await rm(folder, { recursive: true, force: true });
  };
}

/** deploy/nginx.conf on a loopback port, with a certificate of its own. `edit` may spoil the file first. */
export async function startNginx({ domain, port, upstream, deliveryUpstream, otherNames = [], edit = (text) => text }) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-nginx-'));
  await chmod(folder, 0o755);
  const names = [domain, `*.${domain}`, `*.s3.${domain}`, ...otherNames].map((name) => `DNS:${name}`);
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem';
  await run('openssl', [...request.split(' '), '-subj', '/CN=test', '-addext', `subjectAltName=${names}`], {
    cwd: folder,
  });
  const site = edit(await readFile(join(root, 'deploy/nginx.conf'), 'utf8'))
    .replaceAll('/etc/letsencrypt/live/files.example.com', folder)
    .replaceAll('files.example.com', domain)
    .replace('127.0.0.1:8080', upstream)
    .replace('127.0.0.1:8081', deliveryUpstream)
    .replace('listen 80', `listen 127.0.0.1:${await freePort()}`)
    .replace('listen 443', `listen 127.0.0.1:${port}`);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${folder}/${use};`,
  );
  const main = `daemon off; pid ${folder}/pid; events {} http { access_log off; gzip on; ${temporary.join(' ')}\n${site} }`;
  await writeFile(join(folder, 'nginx.conf'), main);
  const args = ['-e', 'stderr', '-c', join(folder, 'nginx.conf')];
  const stop = await launch(folder, 'nginx', args, { isReady: () => accepts(port) });
  return { authority: join(folder, 'fullchain.pem'), stop };
}

/** deploy/Caddyfile on a loopback port. Its certificates come from an authority of its own, which nothing else trusts. */
export async function startCaddy({ domain, port, upstream, deliveryUpstream }) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-caddy-'));
  const local = ['admin off', 'local_certs', 'skip_install_trust', 'default_bind 127.0.0.1', 'grace_period 1ms'];
  const options = [...local, `http_port ${await freePort()}`, `https_port ${port}`].join('\n');
  const shipped = await readFile(join(root, 'deploy/Caddyfile'), 'utf8');
  await writeFile(join(folder, 'Caddyfile'), shipped.replace(/^\{$/m, `{\n${options}`));
  const env = {
    HOME: folder,
    XDG_DATA_HOME: folder,
    HOLDFAST_DOMAIN: domain,
    HOLDFAST_UPSTREAM: upstream,
    HOLDFAST_DELIVERY_UPSTREAM: deliveryUpstream,
  };
  const { stdout } = await run(findProgram('caddy'), ['adapt'], { cwd: folder, env });
  const isLocal = ({ issuers }) => issuers?.every(({ module }) => module === 'internal');
  if (!JSON.parse(stdout).apps.tls.automation.policies.every(isLocal)) {
    throw new Error(`Caddy would ask a public authority for certificates: ${stdout}`);
  }
  const isReady = (log) => log.match(/certificate obtained successfully/g)?.length >= 3;
  const stop = await launch(folder, 'caddy', ['run'], { env, isReady });
  return { authority: join(folder, 'caddy/pki/authorities/local/root.crt'), stop };
}

/** deploy/varnish.vcl on two loopback ports, without Varnish's management port. */
export async function startVarnish({ port, purgePort, upstreamPort }) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-varnish-'));
  await chmod(folder, 0o755);
  const shipped = await readFile(join(root, 'deploy/varnish.vcl'), 'utf8');
  await writeFile(join(folder, 'default.vcl'), shipped.replace('"8081"', `"${upstreamPort}"`));
  const files = ['-n', join(folder, 'work'), '-f', join(folder, 'default.vcl')];
  const listeners = ['-a', `127.0.0.1:${port}`, '-a', `purge=127.0.0.1:${purgePort}`, '-T', 'none'];
  const args = ['-F', '-s', 'malloc,16m', ...files, ...listeners];
  return { stop: await launch(folder, 'varnishd', args, { isReady: () => accepts(port) }) };
}
