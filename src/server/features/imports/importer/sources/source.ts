import type { FileDetails } from '../../../../../contract/details.js';
import type { StoredBlob } from '../../../../platform/blobs/index.js';

export interface SourceDetails extends Partial<FileDetails> {
  isPrivate?: boolean;
}

/** What is known of a file before it is fetched. It is stored as JSON until then. */
export interface SourceFile {
  /** Names the file among those of every source, and stays when its bytes change. */
  origin: string;
  /** The address that the map leads away from. */
  url: string;
  /** Below the import's folder. Absent where only the answer tells. */
  key?: string;
  size?: number | undefined;
  /** Changes whenever the bytes do. */
  version?: string;
  md5?: string | undefined;
  modifiedAt?: number;
  details?: SourceDetails;
}

/** A file whose answer has begun. What it says here wins over the listing. */
export interface Content extends Pick<SourceFile, 'size' | 'version' | 'modifiedAt' | 'details'> {
  key: string;
  bytes: AsyncIterable<Buffer>;
  /** Otherwise the name says what the bytes should be. */
  declaredType?: string | undefined;
  encoding?: string | undefined;
  /** For `revisions.attributes`. */
  attributes?: string;
  /** Throws a `SourceError` unless the bytes are those that the source vouches for. */
  verify?(blob: StoredBlob): Promise<void> | void;
}

export interface SourcePage<File = SourceFile> {
  files: File[];
  /** Those that exist at the source even while they are empty. */
  folders?: string[];
  /** Null after the last page. */
  cursor: string | null;
}

export interface FetchOptions<Result> {
  signal: AbortSignal;
  /** The version that is here already. */
  knownVersion: string | null;
  /** Calling `renew` says that bytes are still arriving. */
  read(content: Content, renew: () => void): Promise<Result>;
}

export interface Source<File extends SourceFile = SourceFile> {
  filesAtOnce: number;
  /** A file whose key is taken is left out, not renamed. */
  keepsKeys: boolean;
  /** Two files with one name and the same bytes are still two, since either may change alone. */
  hasNoAliases?: boolean;
  /** All files come from one server, so an outage is waited out. */
  isOneServer: boolean;
  /** Absent where the files are given with the import. The first cursor is empty. */
  list?(cursor: string, signal: AbortSignal): Promise<SourcePage<File>>;
  /** Resolves with undefined if the known version is still the latest. */
  fetch<Result>(file: File, fetching: FetchOptions<Result>): Promise<Result | undefined>;
}

/** A download may have any size and take any time, but stops after a minute of silence. */
export const downloadLimits = { seconds: 60, maxBytes: Number.POSITIVE_INFINITY };

/** Servers quote a request's credentials in their refusals. */
export const withoutSecrets = (text: string, secrets: (string | undefined)[]): string =>
  secrets.reduce<string>((clean, secret) => (secret ? clean.replaceAll(secret, '…') : clean), text);
