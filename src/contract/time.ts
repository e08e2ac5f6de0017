/** The API's form of an instant: UTC, six decimals, no offset. */
export function formatTimestamp(milliseconds: number): string;
export function formatTimestamp(milliseconds: number | null): string | null;
export function formatTimestamp(milliseconds: number | null): string | null {
  return milliseconds === null ? null : `${new Date(milliseconds).toISOString().slice(0, -1)}000`;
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
