import { existsSync } from 'node:fs';
import type { Attribution } from '../domain/baseline.ts';
import { plural } from '../domain/format.ts';
import { isObject } from '../domain/json.ts';
import { loadSuite } from '../golden/suite.ts';
import { audit } from '../monitor/audit.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { IdKind } from '../store/erasure.ts';
import { setAsideFiles, writeJournal } from '../store/erasure-history.ts';
import type { Store } from '../store/store.ts';

export interface Erased {
  records: number;
  cases: string[];
  /** Exported cases, and databases that `restore` set aside, which a person must now remove or edit. */
  exported: string[];
  /** Conversations that lost a turn and keep others, whose history may quote it. */
  partial_conversations: string[];
  /** Whether the whole file was written afresh, and whether the WAL was emptied. */
  rewritten: boolean;
  log_emptied: boolean;
}

/** Up to this size a rewrite takes a few seconds, which senders can wait. */
const QUICK_REWRITE = 256 * 2 ** 20;

/** A shorter one would be found in any word. */
const SHORTEST_ID = 4;

const distinct = (values: (string | null)[]): string[] => [...new Set(values)].filter((value) => value !== null);

function filesHolding({ store, config }: Monitor, { cases, requests, files }: Purged): string[] {
  const digests = new Set(requests.map((id) => store.ids.key.digest(id)));
  const inSuite = loadSuite(config.gate.cases).cases.filter(
    ({ case: { id, provenance } }) =>
      cases.includes(id) || (isObject(provenance) && digests.has(store.ids.key.digest(String(provenance.request_id)))),
  );
  return distinct([...setAsideFiles(store.path), ...files.filter(existsSync), ...inSuite.map(({ file }) => file)]);
}

interface Purged extends Pick<Erased, 'records' | 'cases'> {
  requests: string[];
  /** Where the cases were exported to. */
  files: string[];
}

/** Removes the rows, and leaves tombstones. `note` runs in the same transaction. */
export function purge(
  store: Store,
  wanted: Record<IdKind, string[]>,
  at: number,
  note?: (purged: Purged) => void,
): Purged {
  const {
    erasure,
    ledger,
    ids: { key },
  } = store;

  // Finding by conversation or subject reads a whole table, so it is done before the write lock is taken, and
  // after the tombstones, which keep any more from coming in meanwhile.
  const addTombstone = (kind: IdKind, ids: string[]): void => store.write(() => erasure.addTombstone(kind, ids, at));
  addTombstone('subject', wanted.subject);
  const ofSubjects = erasure.find('subject', wanted.subject);
  // A person's conversation is theirs, also in turns that did not name them.
  const conversations = distinct([...wanted.conversation, ...ofSubjects.map(({ conversationId }) => conversationId)]);
  addTombstone('conversation', conversations);
  const traces = [
    ...wanted.subject.flatMap((id) => store.spans.waitingOf('subject', id)),
    ...conversations.flatMap((id) => store.spans.waitingOf('conversation', id)),
  ];
  const requests = distinct([
    ...wanted.request,
    ...traces,
    ...[...ofSubjects, ...erasure.find('conversation', conversations)].map(({ requestId }) => requestId),
  ]);

  const theirIds = new Set([...wanted.subject, ...conversations, ...requests].map((id) => key.digest(id)));

  return store.write(() => {
    const labels = store.erasedLabels.inUse();
    const found = erasure.records(requests);
    const ids = found.map(({ id }) => id);
    const pending = found.filter(({ unfinished }) => unfinished > 0).length;
    erasure.addTombstone('request', requests, at);
    for (const traceId of requests) store.spans.close(traceId, at);
    const dropped = erasure.dropCopies(requests, ids, conversations);
    store.expiry.dropRecords(ids);
    ledger.add('pending', -pending);
    ledger.add('graded', pending);
    const named = store.erasedLabels.erase((name, value) => labels.has(name) || theirIds.has(key.digest(value)));
    const purged = {
      records: ids.length,
      cases: dropped,
      requests,
      files: erasure.dropExports([...dropped, ...named]),
    };
    note?.(purged);
    return purged;
  });
}

/** Removes every copy and quote of some requests, and leaves a tombstone so that a redelivery is not stored. */
export function erase(
  monitor: Monitor,
  wanted: Record<IdKind, string[]>,
  attribution: Attribution,
  rewrite: boolean,
): Erased {
  const { store, clock } = monitor;
  const { erasure } = store;
  const named = erasure.find('request', wanted.request);
  // The audit log is kept for good, so it must not learn whose data this was, even from the reason.
  const reason = Object.values(wanted)
    .flat()
    .filter((id) => id.length >= SHORTEST_ID)
    .reduce((text, id) => text.replaceAll(id, '[ID_1]'), attribution.reason);
  const purged = purge(store, wanted, clock(), ({ records, cases }) =>
    audit(monitor, 'erase', `${plural(records, 'record')}, ${plural(cases.length, 'case')}`, {
      ...attribution,
      reason,
    }),
  );
  store.write(() => writeJournal(store.path, erasure.history()));

  // Deleted rows are overwritten, but a page may keep a scrap of a row that SQLite once moved out of it.
  const rewritten = rewrite || store.file.used() <= QUICK_REWRITE;
  if (rewritten) store.file.rewrite();
  const rest = erasure.find('conversation', distinct(named.map(({ conversationId }) => conversationId)));
  return {
    records: purged.records,
    cases: purged.cases,
    exported: filesHolding(monitor, purged),
    partial_conversations: distinct(rest.map(({ conversationId }) => conversationId && store.rules.id(conversationId))),
    rewritten,
    log_emptied: store.file.emptyLog(),
  };
}
