const dayLength = 86_400_000;
/** `toISOString` would take a tenth of a listing's time, and neighbours in a listing tend to share their day. */
const lastDay = { start: 0, text: '1970-01-01T' };

const digits = (value: number, length = 2): string => String(Math.floor(value)).padStart(length, '0');

/** The API's form of an instant: UTC, six decimals, no offset. */
export function formatTimestamp(milliseconds: number): string;
export function formatTimestamp(milliseconds: number | null): string | null;
export function formatTimestamp(milliseconds: number | null): string | null {
  if (milliseconds === null) return null;
  const start = Math.floor(milliseconds / dayLength) * dayLength;
  if (start !== lastDay.start) {
    lastDay.text = new Date(start).toISOString().slice(0, -'00:00:00.000Z'.length);
    lastDay.start = start;
  }
  const time = milliseconds - start;
  const clock = `${digits(time / 3_600_000)}:${digits((time / 60_000) % 60)}:${digits((time / 1000) % 60)}`;
  return `${lastDay.text}${clock}.${digits(time % 1000, 3)}000`;
}

const iso8601 = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:?\d\d)?)?$/i;

/** Milliseconds since the epoch, or NaN. Unlike `new Date()`, it reads a time without an offset as UTC. */
export function parseTimestamp(text: string): number {
  const [, day, time = '00:00', offset = 'Z'] = iso8601.exec(text) ?? [];
  const midnight = Date.parse(`${day}T00:00Z`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(midnight) || new Date(midnight).toISOString().slice(0, 10) !== day) return Number.NaN;
  return Date.parse(`${day}T${time}${offset.toUpperCase()}`);
}
