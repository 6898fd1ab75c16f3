-- Salted hashes of erased ids, so that a redelivery does not bring their records back.
CREATE TABLE tombstones (
  kind TEXT NOT NULL,
  hash TEXT NOT NULL,
  at   INTEGER NOT NULL,
  PRIMARY KEY (kind, hash)
) STRICT, WITHOUT ROWID;
