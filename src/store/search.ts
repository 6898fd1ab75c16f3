import type { Cutoff, Range } from '../domain/baseline.ts';
import type { Outcome } from '../domain/verdict.ts';
import type { Database } from './database.ts';
import { IN_LIST } from './database.ts';
import type { Ids } from './ids.ts';

/** A place in the order of newest first. */
export interface Position {
  minute: number;
  id: number;
}

export interface Criteria extends Partial<Range> {
  before?: Position;
  cellIds?: number[];
  conversationId?: string;
  /** These three describe one verdict that the record must have. */
  instrumentIds?: number[];
  outcome?: Outcome;
  past?: Cutoff;
}

const DRAW_RUN = 2000;
const STRETCH = 5000;

export class Search {
  constructor(
    private readonly db: Database,
    private readonly ids: Ids,
  ) {}

  /**
   * A random record with this verdict that nobody has labelled blindly. It is drawn from the run of records after a
   * random one: taking just the next would favour those that follow a long gap.
   */
  draw(instrumentId: number, outcome: 'pass' | 'fail', random: () => number): number | undefined {
    const edge = (end: string): number => this.db.value<number>(`SELECT ${end}(interaction_id) FROM texts`) ?? 0;
    const start = edge('min') - DRAW_RUN + Math.floor(random() * (edge('max') - edge('min') + DRAW_RUN + 1));
    const from = Math.max(edge('min'), Math.min(start, edge('max') - DRAW_RUN));
    const ids = this.db.all<{ id: number }>(
      `SELECT interaction_id AS id FROM verdicts v JOIN instruments i ON i.id = v.instrument_id
       WHERE interaction_id BETWEEN ? AND ? AND +instrument_id = ? AND outcome = ? AND NOT EXISTS (
         SELECT 1 FROM human_labels l WHERE l.interaction_id = v.interaction_id AND l.grader = i.grader AND source = 'blind')`,
      ...[from, from + DRAW_RUN, instrumentId, outcome],
    );
    return ids[Math.floor(random() * ids.length)]?.id;
  }

  /**
   * Newest first, in event time. It looks through one stretch of records, so that it ends soon however few match.
   * `rest` is where to go on from, unless nothing is left.
   */
  find(criteria: Criteria, limit: number): { positions: Position[]; rest?: Position } {
    const { from = 0, to = Number.MAX_SAFE_INTEGER, before, conversationId } = criteria;
    const edge =
      conversationId === undefined
        ? this.db.value<number>(
            `SELECT minute FROM interactions WHERE minute > ? AND minute < ? ORDER BY minute DESC LIMIT 1 OFFSET ${STRETCH}`,
            ...[from, Math.min(to, before?.minute ?? to)],
          )
        : undefined;
    const positions = this.within(
      { from: edge ?? from, to: Math.min(to, (before?.minute ?? to) + 1) },
      criteria,
      limit,
    );
    if (positions.length === limit) return { positions, rest: positions.at(-1) };
    return { positions, rest: edge === undefined ? undefined : { minute: edge, id: 0 } };
  }

  private within({ from, to }: Range, criteria: Criteria, limit: number): Position[] {
    const { before, cellIds, conversationId, instrumentIds, outcome, past } = criteria;
    // Failures and errors are few and have an index of their own, so a search for them starts there.
    const isRare = (outcome === 'fail' || outcome === 'error') && conversationId === undefined;
    const [minute, id] = isRare ? ['v.minute', 'v.interaction_id'] : ['i.minute', 'i.id'];
    const index = conversationId === undefined ? 'interactions_by_minute' : 'interactions_by_conversation';
    const tables = isRare
      ? 'verdicts v INDEXED BY faults_by_minute CROSS JOIN interactions i'
      : `interactions i INDEXED BY ${index}${instrumentIds || outcome ? ' CROSS JOIN verdicts v' : ''}`;
    const conditions: [sql: string, ...parameters: (string | number)[]][] = [
      [`${minute} >= ? AND ${minute} < ?`, from, to],
    ];
    if (instrumentIds || outcome) conditions.push(['v.interaction_id = i.id']);
    if (isRare) conditions.push([`v.outcome IN ('fail', 'error')`]);
    if (before) conditions.push([`(${minute}, ${id}) < (?, ?)`, before.minute, before.id]);
    if (cellIds) conditions.push([`+i.cell_id ${IN_LIST}`, JSON.stringify(cellIds)]);
    if (conversationId !== undefined)
      conditions.push(['i.conversation_id = ?', this.ids.stored('conversation_id', conversationId) ?? '']);
    if (instrumentIds) conditions.push([`+v.instrument_id ${IN_LIST}`, JSON.stringify(instrumentIds)]);
    if (outcome) conditions.push(['v.outcome = ?', outcome]);
    if (past) conditions.push([`v.value ${past.worse === 'higher' ? '>' : '<'} ?`, past.threshold]);
    return this.db.all(
      `SELECT DISTINCT ${minute} AS minute, ${id} AS id FROM ${tables} WHERE ${conditions.map(([sql]) => sql).join(' AND ')}
       ORDER BY ${minute} DESC, ${id} DESC LIMIT ?`,
      ...conditions.flatMap(([_sql, ...parameters]) => parameters),
      limit,
    );
  }
}
