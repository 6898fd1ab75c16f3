import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Attribution } from '../domain/baseline.ts';
import { plural } from '../domain/format.ts';
import { isObject } from '../domain/json.ts';
import { loadSuite } from '../golden/suite.ts';
import { audit } from '../monitor/audit.ts';
import type { Monitor } from '../monitor/monitor.ts';
import type { IdKind } from '../store/erasure.ts';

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

const distinct = (values: (string | null)[]): string[] => [...new Set(values)].filter((value) => value !== null);

function filesHolding({ store, config }: Monitor, caseIds: string[], requestIds: string[]): string[] {
  const written = store.goldenCases
    .exports()
    .filter(({ caseId, path }) => caseIds.includes(caseId) && existsSync(path));
  const inSuite = loadSuite(config.gate.cases).cases.filter(
    ({ case: { id, provenance } }) =>
      caseIds.includes(id) || (isObject(provenance) && requestIds.includes(String(provenance.request_id))),
  );
  const [folder, name] = [dirname(store.path), basename(store.path)];
  const setAside = readdirSync(folder)
    .filter((file) => file.startsWith(`${name}.before-`))
    .map((file) => join(folder, file));
  return distinct([...setAside, ...written.map(({ path }) => path), ...inSuite.map(({ file }) => file)]);
}

/** Removes every copy and quote of some requests, and leaves a tombstone so that a redelivery is not stored. */
export function erase(
  monitor: Monitor,
  wanted: Record<IdKind, string[]>,
  attribution: Attribution,
  rewrite: boolean,
): Erased {
  const { store, clock } = monitor;
  const { erasure, ledger } = store;

  // Finding by conversation or subject reads a whole table, so it is done before the write lock is taken, and
  // after the tombstones, which keep any more from coming in meanwhile.
  const addTombstone = (kind: IdKind, ids: string[]): void =>
    store.write(() => erasure.addTombstone(kind, ids, clock()));
  addTombstone('subject', wanted.subject);
  const ofSubjects = erasure.find('subject', wanted.subject);
  // A person's conversation is theirs, also in turns that did not name them.
  const conversations = distinct([...wanted.conversation, ...ofSubjects.map(({ conversationId }) => conversationId)]);
  addTombstone('conversation', conversations);
  const named = erasure.find('request', wanted.request);
  const traces = [
    ...wanted.subject.flatMap((id) => store.spans.waitingOf('subject', store.interactions.subjectHash(id))),
    ...conversations.flatMap((id) => store.spans.waitingOf('conversation', id)),
  ];
  const requests = distinct([
    ...wanted.request,
    ...traces,
    ...[...ofSubjects, ...erasure.find('conversation', conversations)].map(({ requestId }) => requestId),
  ]);

  const { records, cases } = store.write(() => {
    const found = erasure.records(requests);
    const ids = found.map(({ id }) => id);
    const pending = found.filter(({ unfinished }) => unfinished > 0).length;
    erasure.addTombstone('request', requests, clock());
    for (const traceId of requests) store.spans.close(traceId, clock());
    const dropped = erasure.dropCopies(requests, ids, conversations);
    store.expiry.dropRecords(ids);
    ledger.add('pending', -pending);
    ledger.add('graded', pending);
    // The audit log can never be edited, so it must not learn whose data this was.
    audit(monitor, 'erase', `${plural(ids.length, 'record')}, ${plural(dropped.length, 'case')}`, attribution);
    return { records: ids.length, cases: dropped };
  });

  // Deleted rows are overwritten, but a page may keep a scrap of a row that SQLite once moved out of it.
  const rewritten = rewrite || store.file.used() <= QUICK_REWRITE;
  if (rewritten) store.file.rewrite();
  const rest = erasure.find('conversation', distinct(named.map(({ conversationId }) => conversationId)));
  return {
    records,
    cases,
    exported: filesHolding(monitor, cases, requests),
    partial_conversations: distinct(rest.map(({ conversationId }) => conversationId)),
    rewritten,
    log_emptied: store.file.emptyLog(),
  };
}
