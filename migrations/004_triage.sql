-- A group of confirmed failures that show one fault.
CREATE TABLE candidates (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  grader       TEXT NOT NULL,
  fault        TEXT NOT NULL,
  slice        TEXT NOT NULL,
  -- For a judge's failures, which are told apart by their words: hashes of those words (JSON).
  signature    TEXT NOT NULL,
  risk         TEXT NOT NULL,
  state        TEXT NOT NULL,
  reopened     INTEGER NOT NULL,
  count        INTEGER NOT NULL,
  first_minute INTEGER NOT NULL,
  last_minute  INTEGER NOT NULL
) STRICT;

CREATE INDEX candidates_by_fault ON candidates (grader, fault, slice);

CREATE TABLE candidate_cells (
  candidate_id INTEGER NOT NULL,
  cell_id      INTEGER NOT NULL,
  count        INTEGER NOT NULL,
  PRIMARY KEY (candidate_id, cell_id)
) STRICT, WITHOUT ROWID;

-- A few unlike failures of a candidate, each with a copy of its masked interaction.
CREATE TABLE candidate_examples (
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  candidate_id    INTEGER NOT NULL,
  request_id      TEXT NOT NULL,
  conversation_id TEXT,
  subject_hash    TEXT,
  arrived_at      INTEGER NOT NULL,
  minute          INTEGER NOT NULL,
  signature       TEXT NOT NULL,
  reason          TEXT NOT NULL,
  quote           TEXT,
  body            TEXT NOT NULL
) STRICT;

CREATE INDEX examples_by_candidate ON candidate_examples (candidate_id);

CREATE TABLE decisions (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  candidate_id INTEGER NOT NULL,
  at           INTEGER NOT NULL,
  actor        TEXT NOT NULL,
  -- 'accepted', or the reason for a rejection.
  ruling       TEXT NOT NULL,
  request_id   TEXT,
  case_id      TEXT
) STRICT;

CREATE INDEX decisions_by_candidate ON decisions (candidate_id);

CREATE TABLE golden_cases (
  id              TEXT PRIMARY KEY,
  request_id      TEXT NOT NULL,
  conversation_id TEXT,
  subject_hash    TEXT,
  body            TEXT NOT NULL
) STRICT;

CREATE TABLE case_exports (
  case_id TEXT NOT NULL,
  path    TEXT NOT NULL,
  hash    TEXT NOT NULL,
  PRIMARY KEY (case_id, path)
) STRICT, WITHOUT ROWID;
