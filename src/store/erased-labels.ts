import { canonical } from '../domain/json.ts';
import { type Labels, mapLabels, OTHER, type Relabel, relabelled, sliceName, TURN_BAND } from '../domain/labels.ts';
import { placeholdersIn } from '../mask/masker.ts';
import { MAX_VALUE_LENGTH } from './cells.ts';
import type { Database } from './database.ts';
import type { Ledger } from './ledger.ts';
import { withCaseLabel } from './mask-rules.ts';

interface Label {
  key: string;
  value: string;
}

const CUT = `substr(value, 1, ${MAX_VALUE_LENGTH})`;
const IN_USE = `SELECT key, value FROM cells c, json_each(labels) WHERE c.id IN (SELECT DISTINCT cell_id FROM interactions)
  UNION SELECT key, ${CUT} FROM candidate_examples, json_each(body, '$.slices')
  UNION SELECT 'version.' || key, ${CUT} FROM candidate_examples, json_each(body, '$.versions')
  UNION SELECT key, ${CUT} FROM golden_cases, json_each(body, '$.slice')
  UNION SELECT 'version.' || key, ${CUT} FROM golden_cases, json_each(body, '$.provenance.versions')`;

/** The columns of JSON that hold labels: as the whole value, or deeper down. */
const BARE = ['cells.labels', 'alerts.slice', 'candidates.slice'];
const NESTED = ['baselines.measurement', 'measures.snapshot'];

const nameOf = ({ key, value }: Label): string => sliceName({ [key]: value });

/**
 * A slice or version value that only one person's records had may be theirs, such as their name. It is renamed rather
 * than removed, so that counts, baselines and alerts stay whole.
 */
export class ErasedLabels {
  constructor(
    private readonly db: Database,
    private readonly ledger: Ledger,
  ) {}

  /** The labels of every stored record, example and case. */
  inUse(): Set<string> {
    return new Set(this.db.all<Label>(IN_USE).map(nameOf));
  }

  /** Renames those that `isTheirs` picks and that nothing has any more. Returns the ids of cases named after them. */
  erase(isTheirs: (name: string, value: string) => boolean): string[] {
    const left = this.inUse();
    const gone = this.db
      .all<Label>('SELECT DISTINCT key, value FROM cells, json_each(labels)')
      .filter(
        ({ key, value }) => key !== TURN_BAND && value !== OTHER && placeholdersIn(value)[0]?.end !== value.length,
      )
      .filter((label) => !left.has(nameOf(label)) && isTheirs(nameOf(label), label.value));
    if (gone.length === 0) return [];

    const renamed = new Map(gone.map((label) => [nameOf(label), `[ERASED_${this.ledger.raise('labels_erased')}]`]));
    const relabel: Relabel = (key, value) => renamed.get(nameOf({ key, value })) ?? value;
    for (const { key, value } of gone) {
      const to = relabel(key, value);
      for (const table of ['label_values', 'version_traffic'])
        this.db.run(`UPDATE ${table} SET value = ? WHERE key = ? AND value = ?`, to, key, value);
      this.db.run(
        'UPDATE verdict_totals SET slice = ? WHERE slice = ?',
        nameOf({ key, value: to }),
        nameOf({ key, value }),
      );
    }
    for (const column of BARE) this.rewrite(column, (labels: Labels) => canonical(relabelled(labels, relabel)));
    for (const column of NESTED) this.rewrite(column, (data) => JSON.stringify(mapLabels(data, relabel)));
    this.db.run('UPDATE baselines SET revision = revision + 1');
    this.ledger.raise('watch_epoch');

    const named = this.db.all<{ id: string }>('SELECT DISTINCT case_id AS id FROM case_exports').map(({ id }) => id);
    return named.filter((id) => gone.some(({ value }) => withCaseLabel(id, value, '') !== id));
  }

  private rewrite(place: string, change: (data: Labels) => string): void {
    const [table, column] = place.split('.');
    const sql = `SELECT id, ${column} AS json FROM ${table} WHERE ${column} IS NOT NULL`;
    for (const { id, json } of this.db.all<{ id: number; json: string }>(sql)) {
      const changed = change(JSON.parse(json));
      if (changed !== json) this.db.run(`UPDATE ${table} SET ${column} = ? WHERE id = ?`, changed, id);
    }
  }
}
