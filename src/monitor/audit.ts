import type { Attribution } from '../domain/baseline.ts';
import { UsageError } from '../domain/errors.ts';
import { isoOf } from '../domain/time.ts';
import type { AuditEntry } from '../store/audit.ts';
import type { Store } from '../store/store.ts';
import type { Monitor } from './monitor.ts';

export function requireAttribution({ by, reason }: Attribution): void {
  if (by.trim() === '') throw new UsageError('say who is doing this.', 'by');
  if (reason.trim() === '') throw new UsageError('say why.', 'reason');
}

/** Writes a person's act to the audit log. Call it in the transaction that does the act. */
export function audit(
  { store, clock, masker }: Monitor,
  act: string,
  subject: string,
  { by, reason }: Attribution,
): void {
  store.audit.append({ at: clock(), by, act, subject, reason: masker.text(reason) });
}

export type AuditLine = Omit<AuditEntry, 'at'> & { at: string };

export function auditLog(store: Store, limit: number): AuditLine[] {
  return store.audit.latest(limit).map((entry) => ({ ...entry, at: isoOf(entry.at) }));
}
