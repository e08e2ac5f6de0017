// Node's modules are asked for at run time and typed here, so that browser builds neither resolve nor need them.

interface Stats {
  size: number;
  mtimeMs: number;
  isFile(): boolean;
}

interface FileHandle {
  stat(): Promise<Stats>;
  read(buffer: Uint8Array, offset: number, length: number, position: number): Promise<{ bytesRead: number }>;
  close(): Promise<void>;
}

interface Modules {
  'fs/promises': {
    stat(path: string): Promise<Stats>;
    open(path: string): Promise<FileHandle>;
    mkdtemp(prefix: string): Promise<string>;
    writeFile(path: string, data: AsyncIterable<unknown>, options: { signal?: AbortSignal }): Promise<void>;
    rm(path: string, options: { recursive: true; force: true }): Promise<void>;
  };
  os: { tmpdir(): string };
  path: { basename(path: string): string };
}

const runtime = (globalThis as { process?: { getBuiltinModule?(name: string): unknown } }).process;

export const inNode = runtime?.getBuiltinModule !== undefined;

export function nodeModule<Name extends keyof Modules>(name: Name): Modules[Name] {
  if (!runtime?.getBuiltinModule) throw new TypeError('A path can be uploaded only from Node; give a Blob instead');
  return runtime.getBuiltinModule(`node:${name}`) as Modules[Name];
}
