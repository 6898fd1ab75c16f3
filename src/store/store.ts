import { Alerts } from './alerts.ts';
import { Audit } from './audit.ts';
import { Baselines } from './baselines.ts';
import { Buckets } from './buckets.ts';
import { Candidates } from './candidates.ts';
import { Cells } from './cells.ts';
import { Coverage } from './coverage.ts';
import { Database, type OpenOptions } from './database.ts';
import { Decisions } from './decisions.ts';
import { Erasure } from './erasure.ts';
import { Expiry } from './expiry.ts';
import { Feedback } from './feedback.ts';
import { DatabaseFile } from './file.ts';
import { GoldenCases } from './golden-cases.ts';
import { Instruments } from './instruments.ts';
import { Interactions } from './interactions.ts';
import { JudgeLog } from './judge-log.ts';
import { HumanLabels } from './labels.ts';
import { Ledger } from './ledger.ts';
import { Measures } from './measures.ts';
import { Queue } from './queue.ts';
import { Search } from './search.ts';
import { Spans } from './spans.ts';
import { Verdicts } from './verdicts.ts';
import { Versions } from './versions.ts';
import { ConversationVoters } from './voters.ts';

/** All the SQL, by subject. Callers open transactions, and write no statement of their own. */
export class Store {
  private readonly db: Database;
  /** The file itself, past any symbolic link. */
  readonly path: string;
  readonly alerts: Alerts;
  readonly audit: Audit;
  readonly baselines: Baselines;
  readonly buckets: Buckets;
  readonly candidates: Candidates;
  readonly cells: Cells;
  readonly coverage: Coverage;
  readonly decisions: Decisions;
  readonly erasure: Erasure;
  readonly expiry: Expiry;
  readonly file: DatabaseFile;
  readonly goldenCases: GoldenCases;
  readonly instruments: Instruments;
  readonly interactions: Interactions;
  readonly judgeLog: JudgeLog;
  readonly labels: HumanLabels;
  readonly ledger: Ledger;
  readonly measures: Measures;
  readonly queue: Queue;
  readonly feedback: Feedback;
  readonly search: Search;
  readonly spans: Spans;
  readonly verdicts: Verdicts;
  readonly versions: Versions;
  readonly voters: ConversationVoters;

  constructor(path: string, options: OpenOptions = {}) {
    const db = new Database(path, options);
    this.path = db.path;
    this.db = db;
    this.ledger = new Ledger(db);
    this.cells = new Cells(db);
    this.alerts = new Alerts(db);
    this.audit = new Audit(db);
    this.baselines = new Baselines(db);
    this.buckets = new Buckets(db, this.cells);
    this.candidates = new Candidates(db);
    this.coverage = new Coverage(db);
    this.decisions = new Decisions(db);
    this.goldenCases = new GoldenCases(db);
    this.instruments = new Instruments(db);
    this.interactions = new Interactions(db, this.ledger);
    this.erasure = new Erasure(db, this.interactions);
    this.expiry = new Expiry(db);
    this.file = new DatabaseFile(db);
    this.judgeLog = new JudgeLog(db);
    this.labels = new HumanLabels(db);
    this.measures = new Measures(db);
    this.queue = new Queue(db);
    this.feedback = new Feedback(db);
    this.search = new Search(db);
    this.spans = new Spans(db, this.ledger);
    this.verdicts = new Verdicts(db);
    this.versions = new Versions(db);
    this.voters = new ConversationVoters(db);
  }

  write<T>(work: () => T): T {
    return this.db.write(work);
  }

  writeUnsynced<T>(work: () => T): T {
    return this.db.writeUnsynced(work);
  }

  read<T>(work: () => T): T {
    return this.db.read(work);
  }

  close(): void {
    this.db.close();
  }
}
