import { lookup } from 'mime-types';
import type { StagedBlob } from '../../../platform/blobs/index.js';
import { unknownType } from '../../../platform/file-types/index.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { type BucketRow, getBucket } from '../../library/buckets/index.js';
import { prepareRevision, splitKey } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import { admit, download } from './download.js';
import { findImportedFile, type ImportedFile } from './origins.js';
import { type Outcome, recordOutcome } from './record-outcome.js';
import type { Content, Source, SourceFile } from './sources/source.js';
import {
  findOccupant,
  type IncomingFile,
  keyTaken,
  reasonToLeave,
  remember,
  restore,
  storeFile,
} from './store-file.js';
import type { ImportFileRow, ImportRow } from './tables.js';

/** What the files of one import share. */
export interface ImportContext {
  services: Services;
  run: ImportRow;
  by: WorkspaceActor;
  source: Source;
  signal: AbortSignal;
  /** The bytes that have arrived of each file under way, by its position. */
  underWay: Map<number, number>;
}

const cannotRestore: Outcome = {
  status: 'failed',
  reason: 'It is in the trash, and another file has its name. Restore it from the trash under another name',
};

/** Takes one file from its listing to its outcome. It reads no more from the source than it must. */
export class FileImport {
  readonly #listed: SourceFile;
  readonly #incoming: IncomingFile;
  #onFetched = (): void => {};
  /** Resolves once its bytes are stored, and only its commit is left. */
  readonly fetched = new Promise<void>((resolve) => {
    this.#onFetched = resolve;
  });

  constructor(
    private readonly context: ImportContext,
    private readonly row: ImportFileRow,
  ) {
    this.#listed = JSON.parse(row.listed as string);
    this.#incoming = { services: context.services, by: context.by, originId: row.origin_id, facts: this.#listed };
  }

  /** `decide` runs in the transaction that records its outcome. */
  end(decide: Outcome | ((tx: LockedTx) => Promise<Outcome>)): Promise<Outcome | undefined> {
    const { services, run } = this.context;
    const file = { row: this.row, listed: this.#listed };
    return recordOutcome(services, run, file, typeof decide === 'function' ? decide : () => decide);
  }

  async run(): Promise<Outcome | undefined> {
    const { services, run } = this.context;
    const { db } = services;
    let known = await findImportedFile(db.read, this.row.origin_id);
    if (known && known.file.trashed_at !== null && run.restores_trashed) {
      const isBack = run.is_dry_run || (await writeLocked(db, run.workspace_id, (tx) => restore(this.#incoming, tx)));
      if (!isBack) return this.end(cannotRestore);
      known = { ...known, file: { ...known.file, trashed_at: null } };
    }
    const left = known && reasonToLeave(known);
    if (left) return this.end(left);
    if (known && known.origin.version === this.#listed.version) return this.#endUnchanged(known);

    const bucket = await getBucket(db.read, run.workspace_id, known?.file.bucket_id ?? run.bucket_id);
    return (await this.#endByListing(bucket, known)) ?? this.#fetch(bucket, known);
  }

  #endUnchanged({ file, origin }: ImportedFile): Promise<Outcome | undefined> {
    const unchanged = { status: 'unchanged', fileId: file.id, size: this.#listed.size ?? file.current_size } as const;
    const { details } = this.#listed;
    if (this.context.run.is_dry_run || !details || JSON.stringify(details) === origin.details)
      return this.end(unchanged);
    return this.end(async (tx) => {
      const known = await findImportedFile(tx, this.row.origin_id);
      return {
        ...unchanged,
        ...(known && (await remember(this.#incoming, tx, known.file, known.origin.sha256, known))),
      };
    });
  }

  /** Undefined if the listing does not settle it. */
  async #endByListing(bucket: BucketRow, known: ImportedFile | undefined): Promise<Outcome | undefined> {
    const { services, run, source } = this.context;
    const { size, md5 } = this.#listed;
    if (this.#listed.key === undefined) return undefined;
    const key = known?.file.key ?? run.path + this.#listed.key;
    if (source.keepsKeys && !known) {
      const occupant = await findOccupant(services.db.read, bucket.id, key, this.#listed);
      if (occupant && occupant.revision.byte_size !== size) return this.end(keyTaken);
      if (occupant && run.is_dry_run)
        return this.end(occupant.revision.md5 === md5 || !md5 ? { status: 'unchanged' } : keyTaken);
    }
    // A file that is known may turn out to have the same bytes, and then needs no room.
    await admit(services, bucket, key, known && known.file.current_size === size ? 0 : size);
    return run.is_dry_run ? this.end({ status: known ? 'updated' : 'imported', wasFetched: true }) : undefined;
  }

  async #fetch(bucket: BucketRow, known: ImportedFile | undefined): Promise<Outcome | undefined> {
    const { services, run, source, signal, underWay } = this.context;
    const knownVersion = known?.origin.version ?? null;
    const read = async (content: Content, renew: () => void) => {
      // Not every server heeds a condition.
      if (known && content.version === knownVersion) return undefined;
      const key = known?.file.key ?? run.path + content.key;
      const admission = await admit(services, bucket, key, content.size);
      if (run.is_dry_run) return { content, key };
      const blob = await download(services, run.workspace_id, content, admission, (received) => {
        underWay.set(this.row.position, received);
        renew();
      });
      return { content, key, blob };
    };
    try {
      const fetched = await source.fetch(this.#listed, { signal, knownVersion, read });
      this.#onFetched();
      if (!fetched) return await this.#endUnchanged(known as ImportedFile);
      const { content, key, blob } = fetched;
      if (blob) return await this.#commit(bucket, key, content, blob);
      return await this.end({ status: known ? 'updated' : 'imported', size: content.size, wasFetched: true });
    } finally {
      underWay.delete(this.row.position);
    }
  }

  async #commit(bucket: BucketRow, key: string, content: Content, blob: StagedBlob): Promise<Outcome | undefined> {
    const { services, by, source } = this.context;
    const incoming = { ...this.#incoming, facts: { ...this.#listed, ...content } };
    const { parent: path, name: filename } = splitKey(key);
    // Web servers label files carelessly, so there the name says what the bytes should be.
    const { declaredType = lookup(content.key) || unknownType, encoding } = content;
    let outcome: Outcome | undefined;
    try {
      const prepared = await prepareRevision(services, by, { bucket, blob, filename, path, declaredType, encoding });
      outcome = await this.end(async (tx) => ({
        ...(await storeFile(incoming, tx, prepared, {
          key,
          keepsKey: source.keepsKeys,
          hasNoAliases: source.hasNoAliases,
        })),
        size: blob.size,
        wasFetched: true,
      }));
      return outcome;
    } finally {
      if (outcome?.status !== 'imported' && outcome?.status !== 'updated') await services.blobs.discard(blob);
    }
  }
}
