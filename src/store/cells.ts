import { canonical } from '../domain/json.ts';
import { isVersionKey, type Labels, OTHER, relabelled } from '../domain/labels.ts';
import type { Database } from './database.ts';
import type { MaskRules } from './mask-rules.ts';

export interface LabelCaps {
  slice_values: number;
  version_values: number;
}

const MAX_CELLS = 20_000;
export const MAX_VALUE_LENGTH = 100;
/** A value that has been silent this long gives up its place when one is needed: old releases make way for new. */
const IDLE_HOURS = 7 * 24;

/** Files labels under a bounded number of cells, so that no producer can grow memory or `/metrics` without limit. */
export class Cells {
  private readonly labelsById = new Map<number, Labels>();

  constructor(
    private readonly db: Database,
    private readonly rules: MaskRules,
  ) {
    db.onRollback(() => this.labelsById.clear());
    // Erasure, in any process, may have renamed a value.
    let erasures: number | undefined;
    db.onBegin(() => {
      const now = db.value<number>(`SELECT value FROM facts WHERE name = 'labels_erased'`);
      if (now !== erasures) this.labelsById.clear();
      erasures = now;
    });
  }

  /** The same object for the same cell. */
  labels(id: number): Labels {
    let labels = this.labelsById.get(id);
    if (!labels) {
      const stored = this.db.value<string>('SELECT labels FROM cells WHERE id = ?', id) ?? '{}';
      labels = relabelled(JSON.parse(stored), this.rules.label);
      this.labelsById.set(id, labels);
    }
    return labels;
  }

  ids(matching: (labels: Labels) => boolean): number[] {
    return this.db
      .all<{ id: number }>('SELECT id FROM cells')
      .flatMap(({ id }) => (matching(this.labels(id)) ? [id] : []));
  }

  /** For one transaction: another process may take the last place at any time outside it. */
  cellResolver(caps: LabelCaps): (labels: Labels, hour: number) => number {
    const filed = new Map<string, { id: number; hour: number }>();
    return (labels, hour) => {
      const name = JSON.stringify(labels);
      const known = filed.get(name);
      if (known && known.hour >= hour) return known.id;
      const capped = Object.entries(labels).map(([key, value]) => [key, this.place(key, value, hour, caps)]);
      const id = this.idOf(Object.fromEntries(capped));
      filed.set(name, { id, hour });
      return id;
    };
  }

  /** The values that hold a place, by key. */
  values(): Map<string, string[]> {
    const rows = this.db.all<{ key: string; values: string }>(
      'SELECT key, json_group_array(DISTINCT shown_label(key, value)) AS "values" FROM label_values GROUP BY key',
    );
    return new Map(rows.map((row) => [row.key, JSON.parse(row.values) as string[]]));
  }

  private place(key: string, written: string, hour: number, caps: LabelCaps): string {
    const value = written.slice(0, MAX_VALUE_LENGTH).toWellFormed();
    const touch = 'UPDATE label_values SET last_hour = max(last_hour, ?) WHERE key = ? AND value = ?';
    if (this.db.run(touch, hour, key, value).changes > 0) return value;
    const taken = this.db.value<number>('SELECT count(*) FROM label_values WHERE key = ?', key) ?? 0;
    if (taken >= (isVersionKey(key) ? caps.version_values : caps.slice_values) && !this.evict(key, hour)) return OTHER;
    this.db.run('INSERT INTO label_values VALUES (?, ?, ?, 0)', key, value, hour);
    return value;
  }

  private evict(key: string, hour: number): boolean {
    const idle = this.db.value<string>(
      'SELECT value FROM label_values WHERE key = ? AND last_hour < ? AND NOT watched ORDER BY last_hour LIMIT 1',
      key,
      hour - IDLE_HOURS,
    );
    return this.db.run('DELETE FROM label_values WHERE key = ? AND value = ?', key, idle).changes > 0;
  }

  /** The values that the active baseline watches keep their places, however long they are silent. */
  reserve(cells: Iterable<Labels>): void {
    this.db.run('UPDATE label_values SET watched = 0');
    for (const labels of cells) {
      for (const [key, value] of Object.entries(labels)) {
        if (value === OTHER) continue;
        this.db.run('INSERT INTO label_values VALUES (?, ?, 0, 1) ON CONFLICT DO UPDATE SET watched = 1', key, value);
      }
    }
  }

  private idOf(labels: Labels, overflow = false): number {
    const name = canonical(labels);
    const id = this.db.value<number>('SELECT id FROM cells WHERE labels = ?', name);
    if (id !== undefined) return id;
    if (!overflow && (this.db.value<number>('SELECT max(id) FROM cells') ?? 0) >= MAX_CELLS) {
      return this.idOf(Object.fromEntries(Object.keys(labels).map((key) => [key, OTHER])), true);
    }
    return Number(this.db.run('INSERT INTO cells (labels) VALUES (?)', name).lastInsertRowid);
  }
}
