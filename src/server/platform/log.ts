import { type Logger, pino } from 'pino';

export type { Logger };

/** One JSON object a line, on standard error, so that standard output stays free for results. */
export function createLogger(level: string): Logger {
  return pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    pino.destination({ fd: 2, sync: true }),
  );
}
