-- Times are milliseconds since the epoch, and minutes are whole minutes since the epoch.

CREATE TABLE facts (
  name  TEXT PRIMARY KEY,
  value ANY NOT NULL
) STRICT, WITHOUT ROWID;

INSERT INTO facts VALUES ('subject_salt', lower(hex(randomblob(16)))), ('session_secret', lower(hex(randomblob(32))));

-- Lifetime totals, changed in the same transaction as the rows that they count.
CREATE TABLE counters (
  name  TEXT NOT NULL,
  label TEXT NOT NULL,
  value REAL NOT NULL,
  PRIMARY KEY (name, label)
) STRICT, WITHOUT ROWID;

-- The newest invalid deliveries, by place and cause. Never their text.
CREATE TABLE rejections (
  id    INTEGER PRIMARY KEY,
  at    INTEGER NOT NULL,
  place TEXT NOT NULL,
  error TEXT NOT NULL
) STRICT;

-- A cell is one combination of watched slice values, turn band and watched versions.
CREATE TABLE cells (
  id     INTEGER PRIMARY KEY,
  labels TEXT NOT NULL UNIQUE
) STRICT;

-- The values that hold one of a key's limited places. Any other value is filed as "other".
CREATE TABLE label_values (
  key       TEXT NOT NULL,
  value     TEXT NOT NULL,
  last_hour INTEGER NOT NULL,
  -- Whether the active baseline has it.
  watched   INTEGER NOT NULL,
  PRIMARY KEY (key, value)
) STRICT, WITHOUT ROWID;

CREATE TABLE version_traffic (
  hour         INTEGER NOT NULL,
  key          TEXT NOT NULL,
  value        TEXT NOT NULL,
  records      INTEGER NOT NULL,
  first_minute INTEGER NOT NULL,
  PRIMARY KEY (hour, key, value)
) STRICT, WITHOUT ROWID;

-- One row per sampled request. It holds no text and outlives it, so that a redelivery is still known.
CREATE TABLE interactions (
  id              INTEGER PRIMARY KEY AUTOINCREMENT,
  request_id      TEXT NOT NULL UNIQUE,
  conversation_id TEXT,
  subject_hash    TEXT,
  arrived_at      INTEGER NOT NULL,
  minute          INTEGER NOT NULL,
  cell_id         INTEGER NOT NULL,
  -- Where the request id's hash falls in [0, 1), and the global or slice rate that it met.
  position        REAL NOT NULL,
  base_rate       REAL NOT NULL,
  -- How many graders have yet to give a first verdict.
  unfinished      INTEGER NOT NULL
) STRICT;

CREATE INDEX interactions_by_minute ON interactions (minute, cell_id);
CREATE INDEX interactions_by_conversation ON interactions (conversation_id, minute);

-- The masked interaction as JSON. When `stripped`, only its labels, metrics and tool names are left.
CREATE TABLE texts (
  interaction_id INTEGER PRIMARY KEY,
  stripped       INTEGER NOT NULL DEFAULT 0,
  body           TEXT NOT NULL
) STRICT;

-- Metrics that came apart from their record, as JSON.
CREATE TABLE feedback (
  request_id TEXT PRIMARY KEY,
  at         INTEGER NOT NULL,
  metrics    TEXT NOT NULL
) STRICT, WITHOUT ROWID;
