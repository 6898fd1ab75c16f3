CREATE TABLE human_labels (
  interaction_id INTEGER NOT NULL,
  grader         TEXT NOT NULL,
  source         TEXT NOT NULL,
  label          TEXT NOT NULL,
  actor          TEXT NOT NULL,
  at             INTEGER NOT NULL,
  PRIMARY KEY (interaction_id, grader, source)
) STRICT, WITHOUT ROWID;

CREATE TABLE calibrations (
  instrument_id INTEGER PRIMARY KEY,
  at            INTEGER NOT NULL,
  items         INTEGER NOT NULL,
  kappa         REAL,
  report        TEXT NOT NULL
) STRICT;

-- The latest time that a baseline's anchors were judged again (JSON).
CREATE TABLE anchor_runs (
  baseline_id   INTEGER NOT NULL,
  instrument_id INTEGER NOT NULL,
  run           TEXT NOT NULL,
  PRIMARY KEY (baseline_id, instrument_id)
) STRICT, WITHOUT ROWID;

-- What the judge's server called its model, over the event minutes that it judged, and when it last did.
CREATE TABLE judge_models (
  configured   TEXT NOT NULL,
  reported     TEXT NOT NULL,
  first_minute INTEGER,
  last_minute  INTEGER,
  last_at      INTEGER NOT NULL,
  PRIMARY KEY (configured, reported)
) STRICT, WITHOUT ROWID;

-- By the hour on the clock: live records that arrived for the judge, those that the budget let through, and the spending.
CREATE TABLE judge_hours (
  hour     INTEGER PRIMARY KEY,
  arrived  INTEGER NOT NULL,
  admitted INTEGER NOT NULL,
  calls    INTEGER NOT NULL,
  tokens   INTEGER NOT NULL,
  cost     REAL NOT NULL
) STRICT;
