import Sqlite from 'better-sqlite3';
import { putInForce } from '../../dist/baseline/approve.js';
import { freeze } from '../../dist/baseline/freeze.js';
import { TURN_BAND, turnBand } from '../../dist/domain/labels.js';
import { MINUTES_PER_DAY, minuteOf } from '../../dist/domain/time.js';
import type { Monitor } from '../../dist/monitor/monitor.js';
import { seededRandom } from '../../dist/stats/random.js';
import { BucketChanges } from '../../dist/store/buckets.js';
import type { Measure } from '../../dist/store/measures.js';

const BASELINE_DAYS = 7;
const WATCHED_DAYS = 45;
const VOTES_PER_MINUTE = Math.ceil(40_000 / MINUTES_PER_DAY);
const LOSS_RATE = 0.05;

/** Seeded, synthetic votes at a steady rate, spread evenly over the slice values. Every grader gets the same. */
export class History {
  readonly measures: Measure[];
  /** The last minute that has its votes. */
  minute: number;
  private readonly cells: number[];
  private readonly random = seededRandom(1);

  /** Leaves the database as a monitor that has watched for 45 days since its baseline would, but for the records. */
  constructor(
    private readonly monitor: Monitor,
    sliceValues: number,
  ) {
    const { store, config, graders, clock } = monitor;
    const to = minuteOf(clock()) - WATCHED_DAYS * MINUTES_PER_DAY;
    const span = { from: to - BASELINE_DAYS * MINUTES_PER_DAY, to, excluded: [] };
    const file = store.cells.cellResolver(config.limits);
    this.cells = store.write(() =>
      Array.from({ length: sliceValues }, (_none, at) => file({ intent: `intent-${at}`, [TURN_BAND]: turnBand(1) }, 0)),
    );
    this.measures = store.write(() => graders.flatMap((grader) => store.measures.of(store.instruments.idOf(grader))));
    this.minute = span.from - 1;
    for (let day = 0; day < BASELINE_DAYS + WATCHED_DAYS; day++) this.vote(MINUTES_PER_DAY, this.measures.slice(0, 1));

    const measurement = freeze(monitor, span);
    const [voted] = measurement.measures;
    if (!voted) throw new Error('The history needs a grader.');
    const measures = graders.map(({ name, fingerprint }) => ({ ...voted, grader: name, fingerprint }));
    this.copyToOtherGraders();
    store.write(() => {
      const approval = { ...span, by: 'bench', reason: 'synthetic', at: clock() };
      putInForce(monitor, store.baselines.insert(approval, { ...measurement, measures }), 'baseline approve', approval);
      for (const { id } of this.measures) store.measures.setCursor(id, this.minute);
    });
  }

  /** Stores the next minutes' votes. */
  vote(minutes: number, measures = this.measures): void {
    const { store } = this.monitor;
    const changes = new BucketChanges();
    for (const end = this.minute + minutes; this.minute < end;) {
      this.minute++;
      for (let vote = 0; vote < VOTES_PER_MINUTE; vote++) {
        const cell = this.cells[Math.floor(this.random() * this.cells.length)] ?? 0;
        changes.add(this.minute, cell, this.random() < LOSS_RATE ? 1 : 0, 1);
      }
    }
    store.writeUnsynced(() => {
      for (const measure of measures) store.buckets.apply(measure, changes);
    });
  }

  /** Row by row through the store, twenty million buckets would take minutes. */
  private copyToOtherGraders(): void {
    const db = new Sqlite(this.monitor.store.path);
    const copy = db.prepare(
      'INSERT INTO buckets SELECT ?, span, minute, cell_id, k, n, e FROM buckets WHERE measure_id = ?',
    );
    const [source, ...others] = this.measures.map(({ id }) => id);
    for (const id of others) copy.run(id, source);
    db.close();
  }
}
