import { randomBytes } from 'node:crypto';
import { plural } from '../domain/format.ts';
import { hashedId } from '../mask/ids.ts';
import type { AuditEntry } from '../store/audit.ts';
import { type Copied, putInPlace } from '../store/backup.ts';
import type { IdKind, Tombstone } from '../store/erasure.ts';
import { type Erasures, erasureHistory } from '../store/erasure-history.ts';
import type { Store } from '../store/store.ts';
import { purge } from './erase.ts';

export interface ErasedAgain {
  /** The `erase` commands that were run after the backup was made, and what they now removed from it. */
  erasures: number;
  records: number;
  cases: number;
  /** Those that were run on another database, whose hashes say nothing of this one's ids. */
  not_applied: number;
  /** False if neither the replaced database nor its list of erasures could be read. */
  known: boolean;
}

export interface Restored extends Copied {
  kept: string | null;
  erased_again: ErasedAgain;
}

const entryKey = ({ at, by, subject }: AuditEntry): string => `${at} ${by} ${subject}`;
const tombstoneKey = ({ kind, hash }: Tombstone): string => `${kind} ${hash}`;

/** A tombstone that the backup has is not applied again: the person may have come back since, before the backup. */
function eraseAgain(copy: Store, history: Erasures[]): Omit<ErasedAgain, 'known'> {
  const own = copy.erasure.history();
  const isOurs = ({ keyMark }: Erasures): boolean => keyMark === own.keyMark;
  const buried = new Map(own.tombstones.map((tombstone) => [tombstoneKey(tombstone), tombstone.at]));
  const tombstones = history
    .filter(isOurs)
    .flatMap((erasures) => erasures.tombstones)
    .filter((tombstone) => tombstone.at > (buried.get(tombstoneKey(tombstone)) ?? -Infinity))
    .sort((a, b) => a.at - b.at);
  const logged = new Set(own.entries.map(entryKey));
  const unlogged = (some: Erasures[]): AuditEntry[] =>
    some.flatMap(({ entries }) =>
      entries.filter((entry) => !logged.has(entryKey(entry)) && logged.add(entryKey(entry))),
    );
  const [applied, foreign] = [unlogged(history.filter(isOurs)), unlogged(history)];

  const idsOf = (wanted: IdKind): string[] => [
    ...new Set(tombstones.filter(({ kind }) => kind === wanted).map(({ hash }) => hashedId(hash))),
  ];
  const wanted = { request: idsOf('request'), conversation: idsOf('conversation'), subject: idsOf('subject') };
  const latest = tombstones.at(-1);
  const purged = latest && purge(copy, wanted, latest.at);
  copy.write(() => {
    for (const { kind, hash, at } of tombstones) copy.erasure.addTombstone(kind, [hashedId(hash)], at);
    for (const entry of applied.sort((a, b) => a.at - b.at)) copy.audit.append(entry);
  });
  if (purged) copy.file.rewrite();
  const { records = 0, cases = [] } = purged ?? {};
  return { erasures: applied.length, records, cases: cases.length, not_applied: foreign.length };
}

/** Puts a backup in the database's place, without anyone who has been erased since it was made. */
export function restore(backup: string, database: string, by: string, now: number): Restored {
  let erased: ErasedAgain | undefined;
  const restored = putInPlace(backup, database, now, (copy, replaced) => {
    const { history, isComplete } = erasureHistory(replaced);
    const again = eraseAgain(copy, history);
    erased = { ...again, known: isComplete };
    copy.write(() => {
      // The backup does not know who has signed out since.
      copy.ledger.setFact('session_secret', randomBytes(32).toString('hex'));
      const subject = `a backup, with ${plural(again.records, 'record')} erased again`;
      copy.audit.append({ at: now, by, act: 'restore', subject, reason: copy.rules.masker.text('') });
    });
  });
  return { ...restored, erased_again: erased as ErasedAgain };
}
