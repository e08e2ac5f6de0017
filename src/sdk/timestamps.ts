const withoutOffset = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?$/;
const timeField = /(At|Since|Until|Start|End)$|^(at|until|lastModified|timestamp)$/;
/** These hold what users wrote, which must stay as written whatever it looks like. */
const freeFields = ['metadata', 'exif', 'fields'];

/** Adds `Z` to the timestamps of an answer, in place, so that `new Date()` does not take them for local time. */
export function markTimestampsAsUtc<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  const fields = value as Record<string, unknown>;
  for (const [name, field] of Object.entries(fields)) {
    if (typeof field === 'string' && timeField.test(name) && withoutOffset.test(field)) fields[name] = `${field}Z`;
    else if (!freeFields.includes(name)) markTimestampsAsUtc(field);
  }
  return value;
}
