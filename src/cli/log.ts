import { pino } from 'pino';
import type { Log } from '../domain/log.ts';
import { MINUTE } from '../domain/time.ts';

/** JSON lines on standard output. A complaint that repeats is written once a minute, with how often it was held back. */
export function createLog(): Log {
  const logger = pino({
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  });
  const complaints = new Map<string, { at: number; repeats: number }>();
  const sparingly =
    (level: 'warn' | 'error'): Log['warn'] =>
    (fields, message) => {
      const subject = `${message} ${fields.grader}`;
      const last = complaints.get(subject);
      if (last && Date.now() - last.at < MINUTE) {
        last.repeats++;
        return;
      }
      complaints.set(subject, { at: Date.now(), repeats: 0 });
      logger[level]({ ...fields, repeats: last?.repeats || undefined }, message);
    };
  return {
    info: (fields, message) => logger.info(fields, message),
    warn: sparingly('warn'),
    error: sparingly('error'),
  };
}
