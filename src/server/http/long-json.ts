import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Operation, ResponseOf } from '../../contract/operation.js';
import type { Sink } from '../platform/blobs/index.js';
import { DiskFullError, errorCode } from '../platform/errors.js';
import { KiB, MiB } from '../platform/sizes.js';
import { sendJson, writeJsonHead } from './respond.js';
import type { Route, RouteInput } from './route.js';
import { streamBody } from './send-bytes.js';

/** A list of any length, a batch at a time. */
export type Batches<Item> = AsyncIterable<Item[]>;

/** A short list whose items hold long ones. A plain array is taken to hold none, which saves looking at each item. */
export class ListOfLong<Item> {
  constructor(readonly items: Long<Item>[]) {}
}

/** A value in which any list may be given as `Batches`. */
export type Long<Value> = Value extends (infer Item)[]
  ? Item[] | ListOfLong<Item> | Batches<Item>
  : Value extends object
    ? { [Key in keyof Value]: Long<Value[Key]> }
    : Value;

export async function* mapBatches<Row, Item>(batches: Batches<Row>, toItem: (row: Row) => Item): Batches<Item> {
  for await (const rows of batches) yield rows.map(toItem);
}

const isLong = (value: unknown): value is object =>
  typeof value === 'object' &&
  value !== null &&
  !Array.isArray(value) &&
  (Symbol.asyncIterator in value || value instanceof ListOfLong || Object.values(value).some(isLong));

/** What `JSON.stringify` would give, in pieces. */
async function* stringify(value: unknown): AsyncIterable<string> {
  if (!isLong(value)) return yield JSON.stringify(value);
  const isList = value instanceof ListOfLong || Symbol.asyncIterator in value;
  let separator = '';
  yield isList ? '[' : '{';
  if (Symbol.asyncIterator in value) {
    for await (const batch of value as Batches<unknown>) {
      if (batch.length === 0) continue;
      yield separator + JSON.stringify(batch).slice(1, -1);
      separator = ',';
    }
  } else {
    for (const [key, part] of Object.entries(value instanceof ListOfLong ? value.items : value)) {
      if (part === undefined) continue;
      yield isList ? separator : `${separator}${JSON.stringify(key)}:`;
      yield* stringify(part);
      separator = ',';
    }
  }
  yield isList ? ']' : '}';
}

/** It has no name, so it is gone once it is closed, or the process ends. */
async function openTemporary(folder: string): Promise<FileHandle> {
  const path = join(folder, `.answer-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await rm(path);
  return file;
}

/** Through one buffer. A stream's would pile up by tens of mebibytes, since little else makes garbage meanwhile. */
const readerOf = (file: FileHandle) => async (sink: Sink) => {
  const buffer = Buffer.allocUnsafeSlow(64 * KiB);
  for (let position = 0; ; ) {
    const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
    if (bytesRead === 0) return;
    await sink(buffer.subarray(0, bytesRead));
    position += bytesRead;
  }
};

/** A long answer goes through a file, so that a slow client holds neither memory nor the database's snapshot. */
async function sendLongJson(response: ServerResponse, value: unknown, folder: string): Promise<void> {
  if (!isLong(value)) return sendJson(response, 200, value);
  let file: FileHandle | undefined;
  let text = '';
  try {
    for await (const piece of stringify(value)) {
      if (response.destroyed) return;
      text += piece;
      if (text.length < MiB / 2) continue;
      file ??= await openTemporary(folder);
      await file.appendFile(text);
      text = '';
    }
    if (!file) return void writeJsonHead(response, 200, Buffer.byteLength(text)).end(text);
    await file.appendFile(text);
    writeJsonHead(response, 200, (await file.stat()).size);
    await streamBody(response, { status: 200, headers: [] }, () => {}, readerOf(file));
  } catch (error) {
    throw errorCode(error) === 'ENOSPC' ? new DiskFullError(error) : error;
  } finally {
    await file?.close();
  }
}

/** As `route`, for an answer that may be too long to hold in memory. `folder` takes its temporary file. */
export function longRoute<Op extends Operation>(
  operation: Op,
  folder: string,
  handle: (input: RouteInput<Op>) => Promise<Long<ResponseOf<Op>>>,
): Route {
  return {
    operation,
    handle: async (input: RouteInput<Op>) => sendLongJson(input.response, await handle(input), folder),
  };
}
