-- The durable queue. Stage 'first' is a first verdict, 'again' replaces one, 'confirm' is a second opinion.
CREATE TABLE jobs (
  grader         TEXT NOT NULL,
  stage          TEXT NOT NULL,
  due_at         INTEGER NOT NULL,
  interaction_id INTEGER NOT NULL,
  -- Runs that began and never ended, and earlier tries that ended in a transient error.
  interrupted    INTEGER NOT NULL DEFAULT 0,
  tries          INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (grader, stage, due_at, interaction_id)
) STRICT, WITHOUT ROWID;

-- A grader under one fingerprint. Verdicts of different instruments are never added together or compared.
CREATE TABLE instruments (
  id          INTEGER PRIMARY KEY,
  grader      TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  -- Whether it has ever measured a number.
  numeric     INTEGER NOT NULL DEFAULT 0,
  -- The first letters of its latest outcomes, oldest first.
  recent      TEXT NOT NULL DEFAULT '',
  last_error  TEXT,
  UNIQUE (grader, fingerprint)
) STRICT;

CREATE TABLE verdicts (
  interaction_id INTEGER NOT NULL,
  instrument_id  INTEGER NOT NULL,
  minute         INTEGER NOT NULL,
  outcome        TEXT NOT NULL,
  value          REAL,
  -- The weight of its vote; 0 if it casts none, or if another turn votes for its conversation.
  weight         REAL NOT NULL,
  -- 0 for a later re-measurement of a stored record, which is in no lifetime total.
  counted        INTEGER NOT NULL,
  reason         TEXT NOT NULL,
  quote          TEXT,
  fault          TEXT,
  -- Whether a failure was confirmed; NULL until that is known.
  confirmed      INTEGER,
  PRIMARY KEY (interaction_id, instrument_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX faults_by_minute ON verdicts (minute, interaction_id, outcome) WHERE outcome IN ('fail', 'error');

-- `standing` falls when a verdict is replaced; `issued` never does, as Prometheus needs.
CREATE TABLE verdict_totals (
  grader   TEXT NOT NULL,
  slice    TEXT NOT NULL,
  outcome  TEXT NOT NULL,
  standing INTEGER NOT NULL,
  issued   INTEGER NOT NULL,
  PRIMARY KEY (grader, slice, outcome)
) STRICT, WITHOUT ROWID;

-- What the judge was last sent about an interaction.
CREATE TABLE judge_requests (
  interaction_id INTEGER PRIMARY KEY,
  sent           TEXT NOT NULL
) STRICT;
