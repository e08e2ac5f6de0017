/** An instant as a `datetime-local` input shows it. */
export function toLocalInput(instant: number): string {
  return new Date(instant - new Date(instant).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export const fromLocalInput = (value: string): string => new Date(value).toISOString();

export const zoneHint = `In your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`;
