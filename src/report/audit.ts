import { isoOf } from '../domain/time.ts';
import type { Monitor } from '../pipeline/monitor.ts';
import type { AuditEntry } from '../store/audit.ts';

export type AuditLine = Omit<AuditEntry, 'at'> & { at: string };

export function auditLog({ store }: Monitor, limit: number): AuditLine[] {
  return store.audit.latest(limit).map((entry) => ({ ...entry, at: isoOf(entry.at) }));
}
