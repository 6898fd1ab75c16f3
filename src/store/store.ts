import { createMasker, type Masker } from '../mask/masker.ts';
import { maskSettings } from '../mask/settings.ts';
import { Alerts } from './alerts.ts';
import { Audit } from './audit.ts';
import { Baselines } from './baselines.ts';
import { Buckets } from './buckets.ts';
import { Candidates } from './candidates.ts';
import { Cells } from './cells.ts';
import { Coverage } from './coverage.ts';
import { Database, type OpenOptions } from './database.ts';
import { Decisions } from './decisions.ts';
import { ErasedLabels } from './erased-labels.ts';
import { Erasure } from './erasure.ts';
import { Expiry } from './expiry.ts';
import { Feedback } from './feedback.ts';
import { DatabaseFile } from './file.ts';
import { GoldenCases } from './golden-cases.ts';
import { Ids } from './ids.ts';
import { Instruments } from './instruments.ts';
import { Interactions } from './interactions.ts';
import { JudgeLog } from './judge-log.ts';
import { HumanLabels } from './labels.ts';
import { Ledger } from './ledger.ts';
import { MaskRules } from './mask-rules.ts';
import { Measures } from './measures.ts';
import { Queue } from './queue.ts';
import { Search } from './search.ts';
import { EndedSessions } from './sessions.ts';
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
  readonly endedSessions: EndedSessions;
  readonly ids: Ids;
  readonly rules: MaskRules;
  readonly erasedLabels: ErasedLabels;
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

  /** What is read has passed `masker`, whenever it was stored. Without one, it has passed the built-in rules. */
  constructor(path: string, options: OpenOptions & { masker?: Masker } = {}) {
    const db = new Database(path, options);
    this.path = db.path;
    this.db = db;
    this.ledger = new Ledger(db);
    this.ids = new Ids(db, this.ledger);
    const rules = new MaskRules(db, this.ids, options.masker ?? createMasker(maskSettings.parse({})));
    this.rules = rules;
    this.endedSessions = new EndedSessions(db);
    this.cells = new Cells(db, rules);
    this.alerts = new Alerts(db, rules);
    this.audit = new Audit(db, rules);
    this.baselines = new Baselines(db, rules);
    this.buckets = new Buckets(db, this.cells);
    this.candidates = new Candidates(db, rules);
    this.coverage = new Coverage(db);
    this.decisions = new Decisions(db, rules);
    this.goldenCases = new GoldenCases(db, rules);
    this.instruments = new Instruments(db, rules);
    this.feedback = new Feedback(db, this.ids);
    this.interactions = new Interactions(db, this.ids, rules, this.feedback);
    this.erasure = new Erasure(db, this.ids);
    this.erasedLabels = new ErasedLabels(db, this.ledger);
    this.expiry = new Expiry(db);
    this.file = new DatabaseFile(db);
    this.judgeLog = new JudgeLog(db);
    this.labels = new HumanLabels(db);
    this.measures = new Measures(db, rules);
    this.queue = new Queue(db);
    this.search = new Search(db, this.ids);
    this.spans = new Spans(db, this.ledger, rules);
    this.verdicts = new Verdicts(db, rules);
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
