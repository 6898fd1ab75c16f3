-- A group of confirmed failures that show one fault.
CREATE TABLE candidates (
  id           INTEGER PRIMARY KEY AUTOINCREMENT,
  grader       TEXT NOT NULL,
  fault        TEXT NOT NULL,
  slice        TEXT NOT NULL,
  risk         TEXT NOT NULL,
  state        TEXT NOT NULL DEFAULT 'open',
  count        INTEGER NOT NULL,
  first_minute INTEGER NOT NULL,
  last_minute  INTEGER NOT NULL,
  -- The first failure, and its reason.
  request_id   TEXT NOT NULL,
  reason       TEXT NOT NULL,
  UNIQUE (grader, fault, slice)
) STRICT;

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
