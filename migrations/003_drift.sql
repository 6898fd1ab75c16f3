-- Which turn votes for a conversation on one of its days: a JSON list of [instrument, interaction, position, turns].
CREATE TABLE voters (
  day             INTEGER NOT NULL,
  conversation_id TEXT NOT NULL,
  seats           TEXT NOT NULL,
  PRIMARY KEY (day, conversation_id)
) STRICT, WITHOUT ROWID;

-- What counts as a loss: a failure (quantile ''), or a number past a threshold of the active baseline.
CREATE TABLE measures (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  instrument_id INTEGER NOT NULL,
  quantile      TEXT NOT NULL,
  threshold     REAL,
  worse         TEXT,
  -- The last minute that the watch stepped through, and its series as they then stood (JSON).
  cursor        INTEGER,
  uncovered     REAL,
  snapshot      TEXT,
  -- From this minute on, the watch has yet to count the stored numbers against the threshold.
  recount_from  INTEGER,
  UNIQUE (instrument_id, quantile)
) STRICT;

-- Losses and votes. Every vote is in a bucket of one minute and in one of 256, so long ranges are read quickly.
CREATE TABLE buckets (
  measure_id INTEGER NOT NULL,
  span       INTEGER NOT NULL,
  minute     INTEGER NOT NULL,
  cell_id    INTEGER NOT NULL,
  k          REAL NOT NULL,
  n          REAL NOT NULL,
  PRIMARY KEY (measure_id, span, minute, cell_id)
) STRICT, WITHOUT ROWID;

-- Changes to buckets at or behind a measure's cursor, which the watch has yet to take into its running totals.
CREATE TABLE late_votes (
  measure_id INTEGER NOT NULL,
  minute     INTEGER NOT NULL,
  cell_id    INTEGER NOT NULL,
  k          REAL NOT NULL,
  n          REAL NOT NULL,
  PRIMARY KEY (measure_id, minute, cell_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE baselines (
  id          INTEGER PRIMARY KEY AUTOINCREMENT,
  active      INTEGER NOT NULL DEFAULT 0,
  -- JSON: who approved which range and why, and what was measured in it.
  approval    TEXT NOT NULL,
  measurement TEXT NOT NULL
) STRICT;

CREATE TABLE alerts (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  instrument_id INTEGER NOT NULL,
  quantile      TEXT NOT NULL,
  slice         TEXT NOT NULL,
  test          TEXT NOT NULL,
  level         TEXT NOT NULL,
  baseline_id   INTEGER,
  minute        INTEGER NOT NULL,
  onset         INTEGER NOT NULL,
  evidence      TEXT NOT NULL,
  cause         TEXT,
  closed_minute INTEGER,
  closed_as     TEXT,
  -- 0 once watching has restarted, after which its clearing no longer clips any window.
  current       INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE TABLE audit (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  at      INTEGER NOT NULL,
  actor   TEXT NOT NULL,
  act     TEXT NOT NULL,
  subject TEXT NOT NULL,
  reason  TEXT NOT NULL
) STRICT;

CREATE TRIGGER audit_is_never_edited BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER audit_is_never_trimmed BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
