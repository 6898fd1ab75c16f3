type Write = (fields: Record<string, unknown>, message: string) => void;

/** Structured logging. Fields hold codes, places and counts, never a record's text. */
export interface Log {
  info: Write;
  warn: Write;
  error: Write;
}
