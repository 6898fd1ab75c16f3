-- Sampled traces that await assembly.
CREATE TABLE traces (
  trace_id     TEXT PRIMARY KEY,
  -- The run of `replay` that is reading it, or '' for live traffic.
  reader       TEXT NOT NULL,
  arrived_at   INTEGER NOT NULL,
  due_at       INTEGER NOT NULL,
  -- The minute of its latest span so far. The interaction will be filed no earlier.
  minute       INTEGER NOT NULL,
  rooted       INTEGER NOT NULL,
  spans        INTEGER NOT NULL,
  bytes        INTEGER NOT NULL,
  -- Whether spans were left out at otlp.max_spans or otlp.max_trace_size.
  overflowed   INTEGER NOT NULL,
  subject_hash TEXT
) STRICT, WITHOUT ROWID;

CREATE INDEX traces_by_due ON traces (reader, due_at);
CREATE INDEX traces_by_arrival ON traces (arrived_at);
CREATE INDEX traces_by_minute ON traces (minute);

-- What assembly needs of a span or a log record, masked, as JSON.
CREATE TABLE spans (
  id       INTEGER PRIMARY KEY,
  trace_id TEXT NOT NULL,
  key      TEXT NOT NULL,
  body     TEXT NOT NULL,
  UNIQUE (trace_id, key)
) STRICT;

-- Traces that wait no longer, so that a late span does not open one again.
CREATE TABLE closed_traces (
  trace_id TEXT PRIMARY KEY,
  at       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX closed_traces_by_time ON closed_traces (at);
