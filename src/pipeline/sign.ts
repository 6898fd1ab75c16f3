import type { Signature } from '../domain/baseline.ts';
import { UsageError } from '../domain/errors.ts';
import type { Monitor } from './monitor.ts';

export function requireSignature({ by, reason }: Signature): void {
  if (by.trim() === '') throw new UsageError('say who is doing this.', 'by');
  if (reason.trim() === '') throw new UsageError('say why.', 'reason');
}

/** Writes a person's act to the audit log. Call it in the transaction that does the act. */
export function sign({ store, clock, masker }: Monitor, act: string, subject: string, { by, reason }: Signature): void {
  store.audit.append({ at: clock(), by, act, subject, reason: masker.text(reason) });
}
