-- Set only while a rotation is unfinished: the key that is being replaced, sealed with the new key.
ALTER TABLE sealing_key ADD COLUMN previous_id TEXT;
ALTER TABLE sealing_key ADD COLUMN previous_key BLOB;

-- The last state version and operation of each stack that a rostf without retention stored.
-- Retention keeps these and all earlier ones, unless the operator includes them.
CREATE TABLE pre_upgrade_history (
    stack_id       TEXT PRIMARY KEY,
    last_state     BIGINT NOT NULL,
    last_operation BIGINT NOT NULL
);
INSERT INTO pre_upgrade_history (stack_id, last_state, last_operation)
SELECT id,
       COALESCE((SELECT MAX(version) FROM states WHERE stack_id = stacks.id), 0),
       COALESCE((SELECT MAX(sequence) FROM operations WHERE stack_id = stacks.id), 0)
FROM stacks;

-- Retention looks for the revisions of one stack that nothing refers to.
CREATE INDEX revisions_by_stack ON revisions (stack_id);
