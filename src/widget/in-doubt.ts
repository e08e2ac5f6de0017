// The sessions whose bytes were sent, and of which it is not known whether they were handed in.

interface Doubt {
  widgetUrl: string;
  file: string;
  token: string;
  expiresAt: number;
}

const storageKey = 'holdfast-upload';
const life = 24 * 60 * 60 * 1000;

/** Stands in where the browser refuses the page its storage. */
let inMemory: Doubt[] | undefined;

function read(): Doubt[] {
  try {
    const doubts: Doubt[] = inMemory ?? JSON.parse(localStorage.getItem(storageKey) ?? '[]');
    return doubts.filter(({ expiresAt }) => expiresAt > Date.now());
  } catch {
    return [];
  }
}

function write(doubts: Doubt[]): void {
  try {
    if (doubts.length > 0) localStorage.setItem(storageKey, JSON.stringify(doubts));
    else localStorage.removeItem(storageKey);
    inMemory = undefined;
  } catch {
    inMemory = doubts;
  }
}

const identify = ({ name, size, lastModified }: File): string => JSON.stringify([name, size, lastModified]);

export const tokenInDoubt = (widgetUrl: string, file: File): string | undefined =>
  read().find((doubt) => doubt.widgetUrl === widgetUrl && doubt.file === identify(file))?.token;

export const addDoubt = (widgetUrl: string, file: File, token: string): void =>
  write([...read(), { widgetUrl, file: identify(file), token, expiresAt: Date.now() + life }]);

export const dropDoubt = (token: string): void => write(read().filter((doubt) => doubt.token !== token));

export const dropDoubtsOf = (widgetUrl: string): void => write(read().filter((doubt) => doubt.widgetUrl !== widgetUrl));
