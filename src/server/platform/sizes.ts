export const KiB = 1024;
export const MiB = 1024 * KiB;
export const GiB = 1024 * MiB;
export const TiB = 1024 * GiB;

/** For people: `1.5 GiB`. */
export function formatSize(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / KiB ** power).toFixed(1))} ${['bytes', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}
