import { expect } from 'vitest';
import { picture, sha256 } from '../files.js';
import { ahead } from '../intake.js';
import { completeSession } from '../sessions.js';
import { byKey, toFile } from './ways-in.js';

export const keys = ['a/1.png', 'a/2.png', 'b/1.png', 'b/2.png'];
const minute = 60_000;
let made = 0;

/** A picture of a colour of its own, which a transform keeps. */
async function newContent() {
  made++;
  const colour = [made % 256, made >> 8, 99];
  const bytes = await picture({ width: 4, height: 4, colour: `rgb(${colour})` });
  return { bytes, colour, hash: sha256(bytes) };
}

/** Tells the model the id and the number that the server gave to a write that was not a held session. */
async function learn({ api, bucket, model }, key, write) {
  const { objectAssetId: id } = await api.ok('GET', `/api/assets/${bucket}/objects/stat`, { query: { key } });
  const revisions = await api.ok('GET', `/api/assets/${id}/versions`);
  const number = revisions.find(({ hash }) => hash === write.content.hash)?.versionNumber;
  expect(model.land(write, { id, number }).id).toBe(id);
}

async function upload(run, key = run.pick(keys)) {
  const id = run.model.at(key)?.id;
  const [way, send] = run.pick(Object.entries({ ...byKey, ...(id && toFile) }));
  const write = run.model.accept(key, await newContent());
  await send(run, key, write.content.bytes, id);
  await learn(run, key, write);
  return `${way} to ${key}`;
}

async function overtakeRequest(run) {
  const key = run.pick(keys);
  const [way, send] = run.pick(Object.entries(byKey));
  const write = run.model.accept(key, await newContent());
  const gate = run.scanner.hold(write.content.bytes);
  const slow = send(run, key, write.content.bytes);
  await gate.reached;
  const other = await upload(run, key);
  gate.release();
  await slow;
  await learn(run, key, write);
  return `${way}, overtaken by ${other}`;
}

async function holdSession(run) {
  if (run.held.length >= 3) return;
  const key = run.pick(keys);
  const write = run.model.accept(key, await newContent());
  const gate = run.scanner.hold(write.content.bytes);
  run.held.push({ write, gate, session: await completeSession(run.api, run.bucket, key, write.content.bytes) });
  await gate.reached;
  return key;
}

export async function landSession(run) {
  const held = run.pick(run.held);
  if (!held) return;
  run.held.splice(run.held.indexOf(held), 1);
  held.gate.release();
  const { status, objectAssetId: id, revisionNumber: number } = await held.session.ended();
  const file = run.model.land(held.write, { id, number });
  expect([status, id]).toEqual(file ? ['ready', file.id] : ['cancelled', null]);
  return status;
}

/** A step on one of the files that are not in the trash. */
const onFile = (step) => async (run) => {
  const file = run.pick(run.model.live);
  return file && `${file.key} ${(await step(run, file)) ?? ''}`;
};

const rename = onFile(async ({ api, model, pick }, file) => {
  const key = pick(keys.filter((other) => other !== file.key));
  const { status } = await api.patch(`/api/assets/object/${file.id}`, { body: { key } });
  expect(status).toBe(model.at(key) ? 409 : 200);
  if (status === 200) file.key = key;
  return `to ${key}: ${status}`;
});

const rollBack = onFile(async ({ api, model, pick }, file) => {
  const revision = pick(model.revisionsOf(file));
  await api.ok('POST', `/api/assets/${file.id}/versions/${revision.number}/promote`);
  model.rollBack(file, revision);
  return revision.number;
});

const schedule = onFile(async ({ api, model, pick, server }, file) => {
  const revision = pick(model.revisionsOf(file));
  const body = { version: revision.number, publishAt: ahead(server, 10 * minute) };
  await api.ok('POST', `/api/assets/${file.id}/scheduled-revisions`, { body });
  model.schedules.push({ file, revision });
  return revision.number;
});

async function passTime(run) {
  if (run.model.schedules.length === 0) return;
  await run.advance(11 * minute);
  await expect.poll(() => run.server.sql('select id from schedules where check_at is not null')).toEqual([]);
  run.model.runSchedules();
  return 'past the schedules';
}

const trash = onFile(async ({ api, model }, file) => {
  await api.ok('DELETE', `/api/assets/object/${file.id}`);
  model.delete(file.key);
});

async function deleteThroughS3({ s3, slug, model, pick }) {
  const key = pick(keys);
  await s3.deleteObject({ Bucket: slug, Key: key });
  model.delete(key, { isPlain: true });
  return key;
}

async function restore({ api, model, pick }) {
  const file = pick(model.trashed);
  if (!file) return;
  const { status } = await api.post(`/api/trash/${file.id}/restore`);
  expect(status).toBe(model.at(file.key) ? 409 : 200);
  if (status === 200) file.isTrashed = false;
  return `${file.key}: ${status}`;
}

async function moveFolder({ api, bucket, model, pick }) {
  const [from_path, to_path] = pick(['a/ b/', 'b/ a/']).split(' ');
  await api.ok('POST', `/api/assets/${bucket}/folders/move`, { query: { from_path, to_path } });
  model.moveFolder(from_path, to_path);
  return from_path;
}

const flipVisibility = onFile(async ({ api }, file) => {
  file.isPrivate = !file.isPrivate;
  await api.ok('PATCH', `/api/assets/object/${file.id}`, {
    body: { visibility: file.isPrivate ? 'private' : 'inherit' },
  });
});

const grantOrRevoke = onFile(async ({ api }, file) => {
  const open = file.grants.find((grant) => !grant.isRevoked);
  if (open) await api.ok('DELETE', `/api/assets/${file.id}/signed-urls/${open.id}`);
  else file.grants.push(await api.ok('POST', `/api/assets/${file.id}/signed-url`, { query: { ttl: 86_400 } }));
  if (open) open.isRevoked = true;
});

async function kill(run) {
  await run.server.restart({ signal: 'SIGKILL' });
  // Past the leases of the jobs that held sessions.
  await run.advance(minute / 2);
  return 'and start again';
}

/** Each resolves with what it did, or with nothing if it could not be taken. A step is as likely as it is listed. */
export const steps = [
  [5, 'upload', upload],
  [2, 'overlap', overtakeRequest],
  [5, 'hold a session to', holdSession],
  [4, 'land a session', landSession],
  [2, 'rename', rename],
  [2, 'roll back', rollBack],
  [2, 'schedule', schedule],
  [2, 'move the clock', passTime],
  [1, 'trash', trash],
  [2, 'delete', deleteThroughS3],
  [2, 'restore', restore],
  [1, 'move the folder', moveFolder],
  [2, 'flip the visibility of', flipVisibility],
  [3, 'grant or revoke', grantOrRevoke],
].flatMap(([weight, name, take]) => Array(weight).fill({ name, take }));

export const restartStep = { name: 'kill the server', take: kill };
