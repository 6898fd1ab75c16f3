import Sqlite from 'better-sqlite3';
import { MINUTE } from '../../dist/domain/time.js';
import { votingDay } from '../../dist/drift/vote.js';

/** Each is the difference between what is kept as a total and what the rows add up to. */
const DISAGREEMENTS = {
  'the graded count': `(SELECT value FROM counters WHERE name = 'graded') - (SELECT count(*) FROM interactions)`,
  'the texts': '(SELECT max(interaction_id) FROM texts) - (SELECT count(*) FROM interactions)',
  "the versions' traffic": '(SELECT sum(records) FROM version_traffic) - (SELECT count(*) FROM interactions)',
  'the verdict totals': `(SELECT sum(standing) FROM verdict_totals WHERE slice = 'all') - verdicts`,
  "the candidates' counts": '(SELECT sum(count) FROM candidates) - confirmed',
  "the minutes' votes": `(SELECT sum(n) FROM buckets WHERE span = 1 AND measure_id IN failures) - votes`,
  "the long buckets' losses": `(SELECT sum(k) FROM buckets WHERE span > 1 AND measure_id IN failures) - losses`,
};

/** A database whose totals had parted from its rows would be timed on work that the product never meets. */
export function requireAgreement(path: string): void {
  const db = new Sqlite(path, { readonly: true });
  const differences = db
    .prepare(
      `WITH failures AS (SELECT id FROM measures WHERE quantile = '')
       SELECT ${Object.values(DISAGREEMENTS).join(', ')}
       FROM (SELECT count(*) AS verdicts, sum(confirmed) AS confirmed, sum(weight) FILTER (WHERE value IS NULL) AS votes,
                    sum(weight) FILTER (WHERE outcome = 'fail') AS losses FROM verdicts)`,
    )
    .raw()
    .get() as unknown[];
  db.close();
  const wrong = Object.keys(DISAGREEMENTS).filter((_name, at) => differences[at] !== 0);
  if (wrong.length > 0) throw new Error(`The rows disagree with ${wrong.join(', ')}. Update bench/support/clone.ts.`);
}

/**
 * Repeats all that a closed database holds, a period of whole hours, until there are `times` periods end to end.
 * Tables and columns are read from the schema: any table with an `interaction_id` is copied, and others are left.
 */
export function repeatPeriod(path: string, minutes: number, times: number): void {
  const db = new Sqlite(path);
  for (const setting of ['journal_mode = MEMORY', 'synchronous = OFF', 'cache_size = -200000']) db.pragma(setting);
  db.function('voting_day', (id, minute) => votingDay(String(id), Number(minute)));
  const names = (sql: string): string[] => db.prepare(sql).pluck().all() as string[];
  const columnsOf = (table: string): string[] => names(`SELECT name FROM pragma_table_info('${table}')`);
  const records = Number(db.prepare('SELECT max(id) FROM interactions').pluck().get());

  const renamed = (id: string): string => `'p' || :period || '-' || ${id}`;
  const later = (minute: string): string => `${minute} + :period * ${minutes}`;
  const moved: Record<string, string> = {
    'interactions.id': `id + :period * ${records}`,
    interaction_id: `interaction_id + :period * ${records}`,
    request_id: renamed('request_id'),
    conversation_id: renamed('conversation_id'),
    minute: later('minute'),
    first_minute: later('first_minute'),
    hour: `hour + :period * ${minutes / 60}`,
    'voters.day': `voting_day(${renamed('conversation_id')},
      ${later("(SELECT minute FROM interactions WHERE id = seats ->> '$[0][1]')")})`,
    'voters.seats': `(SELECT json_group_array(json_set(value, '$[1]', (value ->> 1) + :period * ${records})) FROM json_each(seats))`,
    'texts.body': `json_set(body,
      '$.request_id', ${renamed(`(body ->> 'request_id')`)}, '$.conversation_id', ${renamed(`(body ->> 'conversation_id')`)},
      '$.timestamp', strftime('%Y-%m-%dT%H:%M:%fZ', body ->> 'timestamp', (:period * ${(minutes * MINUTE) / 1000}) || ' seconds'))`,
  };
  const perRecord = names(`SELECT name FROM sqlite_schema WHERE type = 'table'`).filter((table) =>
    columnsOf(table).some((column) => ['interaction_id', 'seats'].includes(column)),
  );

  db.transaction(() => {
    db.exec(`CREATE TEMP TABLE spans AS SELECT DISTINCT span FROM buckets WHERE span > 1;
             DELETE FROM buckets WHERE span > 1`);
    const copies = ['interactions', 'buckets', 'version_traffic', ...perRecord].map((table) => {
      db.exec(`CREATE TEMP TABLE first_${table} AS SELECT * FROM ${table}`);
      const values = columnsOf(table).map((column) => moved[`${table}.${column}`] ?? moved[column] ?? column);
      return db.prepare(`INSERT INTO ${table} SELECT ${values.join(', ')} FROM first_${table}`);
    });
    for (let period = 1n; period < times; period++) for (const copy of copies) copy.run({ period });
    db.exec(`
      INSERT INTO buckets (measure_id, span, minute, cell_id, k, n)
        SELECT measure_id, s.span, minute - minute % s.span AS start, cell_id, sum(k), sum(n)
        FROM buckets, spans s GROUP BY measure_id, s.span, start, cell_id;
      UPDATE counters SET value = value * ${times};
      UPDATE verdict_totals SET standing = standing * ${times}, issued = issued * ${times};
      UPDATE candidates SET count = count * ${times}, last_minute = last_minute + ${(times - 1) * minutes};
      UPDATE candidate_cells SET count = count * ${times}`);
  })();
  db.close();
}
