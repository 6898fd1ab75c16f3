-- Lasting errors vote in a series of their own: `e` is their weight, beside the losses and votes of the same minute.
-- The `weight` of an `error` verdict is its part in that.
ALTER TABLE buckets ADD COLUMN e REAL NOT NULL DEFAULT 0;
ALTER TABLE late_votes ADD COLUMN e REAL NOT NULL DEFAULT 0;

-- Errors up to this record were stored before they voted. Their weights depend on the config, so they are given later.
INSERT INTO facts SELECT 'errors_uncounted_to', max(interaction_id) FROM verdicts WHERE outcome IN ('fail', 'error') HAVING count(*) > 0;

-- The minutes behind the cursor that got losses late, and have yet to be tested again.
ALTER TABLE measures ADD COLUMN retest_from INTEGER;
ALTER TABLE measures ADD COLUMN retest_to INTEGER;
-- Where the retest that is under way began.
ALTER TABLE measures ADD COLUMN retesting_from INTEGER;

-- Raised when an upgrade measures the baseline again.
ALTER TABLE baselines ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

-- When its latest failure arrived.
ALTER TABLE candidates ADD COLUMN last_arrived_at INTEGER NOT NULL DEFAULT 0;
UPDATE candidates SET last_arrived_at = coalesce((SELECT max(arrived_at) FROM candidate_examples WHERE candidate_id = candidates.id), 0);
