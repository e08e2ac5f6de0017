import type { BlobRef, StoredBlob } from '../../../platform/blobs/index.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { SingleFlight } from '../../../platform/single-flight.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import { perServer, type Services } from '../../feature.js';
import { stageUpload } from '../../library/files/index.js';
import { noteUse } from './budget.js';
import type { Original, Recipe, Stage } from './recipe.js';
import { findStored, type StoredRendition, storeRendition } from './store.js';
import type { RenditionId } from './tables.js';

export interface Rendition {
  blob: BlobRef;
  mime: string;
  /** Whether it had to be made for this request. */
  rendered: boolean;
}

const inProgress = perServer(() => new SingleFlight<Rendition>());

export async function findRendition(services: Services, id: RenditionId): Promise<Rendition | undefined> {
  const stored = await findStored(services.db.read, id);
  if (!stored) return undefined;
  noteUse(services, stored);
  return { blob: stored, mime: stored.mime, rendered: false };
}

const selectPart = prepared((db, { revision_id, key, name }: RenditionId & { name: string }) =>
  db
    .selectFrom('rendition_parts')
    .innerJoin('blobs', 'blobs.id', 'rendition_parts.blob_id')
    .select(['blobs.id', 'size', 'sha256', 'wrapped_key', 'mime'])
    .where('revision_id', '=', revision_id)
    .where('key', '=', key)
    .where('name', '=', name),
);

export async function findPart(db: Reader, id: RenditionId, name: string): Promise<Rendition | undefined> {
  const [part] = await selectPart(db, { ...id, name });
  return part && { blob: part, mime: part.mime, rendered: false };
}

/** The stored rendition, made first if need be. Callers who want the same one share the work. */
export function obtainRendition(services: Services, original: Original, recipe: Recipe): Promise<Rendition> {
  const id = { revision_id: original.revision_id, key: recipe.key };
  // With the kind, so that a preset never shares the refusal of a visitor's variant that has the same key.
  return inProgress(services).run(
    `${id.revision_id} ${recipe.kind} ${id.key}`,
    async () => (await findRendition(services, id)) ?? make(services, original, recipe),
  );
}

async function make(services: Services, original: Original, recipe: Recipe): Promise<Rendition> {
  const { db, blobs } = services;
  await recipe.makeRoom?.(db.read, await getWorkspace(db.read, original.workspace_id));
  const staged: StoredBlob[] = [];
  const stage: Stage = async (bytes, size) => {
    const options = { size, encrypt: original.wrapped_key !== null };
    const { head, ...blob } = await stageUpload(services, original.workspace_id, bytes, options);
    staged.push(blob);
    return blob;
  };
  let stored: StoredRendition | undefined;
  try {
    stored = await storeRendition(services, original, recipe, await recipe.produce(stage));
    return { blob: stored, mime: stored.mime, rendered: true };
  } finally {
    if (!staged.some(({ id }) => id === stored?.id)) for (const blob of staged) await blobs.discard(blob);
  }
}
