/** A reason not to start that the operator can mend. It is printed as one line, without a stack. */
export class StartupError extends Error {}

/** The database or the blob store did not answer. The same request may work later. */
export class UnavailableError extends Error {
  constructor(
    readonly part: 'database' | 'storage',
    cause: unknown,
  ) {
    super(`The ${part} is not available`, { cause });
  }
}

export class DiskFullError extends Error {
  constructor(cause?: unknown) {
    super('The server does not have enough disk space', { cause });
  }
}

export const errorCode = (error: unknown): string | undefined => {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
};

export const errorMessage = (error: unknown): string =>
  error instanceof Error ? error.message || (errorCode(error) ?? error.name) : String(error);

/** For the operator, who unlike a caller needs to know why a part is not available. */
export const explainError = (error: unknown): string =>
  error instanceof UnavailableError ? `${error.message}: ${errorMessage(error.cause)}` : errorMessage(error);
