-- Which mask rules a row's text has passed. Under any others it is masked again as it is read.
ALTER TABLE interactions ADD COLUMN rules INTEGER;
ALTER TABLE candidate_examples ADD COLUMN rules INTEGER;
ALTER TABLE golden_cases ADD COLUMN rules INTEGER;

-- For a conversation whose id is stored as a hash: the minute at which its days begin, which the original id decides.
ALTER TABLE interactions ADD COLUMN day_offset INTEGER;

-- Sessions that were signed out, until their cookies would have ended anyway.
CREATE TABLE ended_sessions (
  id    TEXT PRIMARY KEY,
  until INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- A case's id may name a customer, so erasure may take it off the end of an entry. Nothing else can change.
DROP TRIGGER audit_is_never_edited;
CREATE TRIGGER audit_is_never_edited BEFORE UPDATE ON audit
WHEN (NEW.id, NEW.at, NEW.actor, NEW.act, NEW.reason) != (OLD.id, OLD.at, OLD.actor, OLD.act, OLD.reason)
  OR OLD.act != 'cases accept' OR instr(OLD.subject, NEW.subject || ', as ') != 1
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;

-- A conversation's id may be shown in clear or as its hash, and its digest is the same either way.
UPDATE voters SET conversation_id = keyed_digest((SELECT value FROM facts WHERE name = 'subject_salt'), conversation_id);
