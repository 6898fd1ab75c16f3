import assert from 'node:assert/strict';
import Sqlite from 'better-sqlite3';

function reading<T>(database: string, read: (rows: (sql: string) => unknown[][]) => T): T {
  const connection = new Sqlite(database, { readonly: true });
  try {
    return connection.transaction(() => read((sql) => connection.prepare(sql).raw().all() as unknown[][]))();
  } finally {
    connection.close();
  }
}

export const jobsLeft = (database: string) => reading(database, (rows) => rows('SELECT count(*) FROM jobs')[0]?.[0]);

/** The runs of waiting jobs that were counted as begun, and have not been taken back. */
export const runsCounted = (database: string) =>
  reading(database, (rows) => Number(rows('SELECT total(interrupted) FROM jobs')[0]?.[0]));

/**
 * Holds the file against a ledger that was kept outside it, and its totals against its rows, with none of the product's
 * code. Throws unless exactly these ids, made by `record`, each have one right verdict from every grader.
 */
export function audit(database: string, ids: string[], graders: string[]): Record<string, number> {
  assert.ok(ids.length > 0, 'the ledger is empty');
  const failures = ids.filter((id) => id.endsWith('0')).length;
  const forEach = (...row: unknown[]) => graders.toSorted().map((grader) => [grader, ...row]);
  return reading(database, (rows) => {
    assert.deepEqual(rows('PRAGMA integrity_check'), [['ok']]);
    const stored = new Set(rows('SELECT request_id FROM interactions').flat());
    const lost = ids.filter((id) => !stored.has(id));
    assert.deepEqual({ lost, stored: stored.size }, { lost: [], stored: ids.length });

    const verdicts =
      'verdicts v JOIN instruments g ON g.id = instrument_id JOIN interactions i ON i.id = interaction_id';
    const wrong = `outcome != iif(request_id LIKE '%0', 'fail', 'pass')`;
    assert.deepEqual(rows(`SELECT request_id, grader, outcome, reason FROM ${verdicts} WHERE ${wrong} LIMIT 5`), []);
    assert.deepEqual(rows(`SELECT grader, count(*) FROM ${verdicts} GROUP BY 1`), forEach(ids.length));
    assert.deepEqual(
      rows(`SELECT grader, sum(standing), sum(iif(outcome = 'error', 0, issued)) FROM verdict_totals
            WHERE slice = 'all' GROUP BY 1`),
      forEach(ids.length, ids.length),
    );
    for (const span of [1, 256]) {
      assert.deepEqual(
        rows(`SELECT instrument_id, minute, cell_id, k, n FROM buckets JOIN measures m ON m.id = measure_id
              WHERE span = ${span} AND n > 0 ORDER BY 1, 2, 3`),
        rows(`SELECT instrument_id, v.minute - v.minute % ${span}, cell_id, sum(outcome = 'fail'), count(*)
              FROM ${verdicts} GROUP BY 1, 2, 3`),
      );
    }
    assert.deepEqual(rows('SELECT grader, sum(count) FROM candidates GROUP BY 1'), forEach(failures));

    const counters = Object.fromEntries(rows(`SELECT name, value FROM counters WHERE label = ''`));
    const { received, invalid = 0, sampled_out = 0, duplicate = 0, pending, graded } = counters;
    assert.deepEqual({ invalid, pending, graded }, { invalid: 0, pending: 0, graded: ids.length });
    assert.equal(received, sampled_out + duplicate + graded);
    return { received, sampled_out, duplicate, graded };
  });
}
