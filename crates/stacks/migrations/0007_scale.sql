-- A random number that is replaced whenever the stack, or a record that belongs to it, changes.
ALTER TABLE stacks ADD COLUMN change_id BIGINT NOT NULL DEFAULT 0;

-- How many stacks are not deleted, so that the total of a list needs no scan.
CREATE TABLE stack_counts (
    account     TEXT NOT NULL,
    region      TEXT NOT NULL,
    live_stacks BIGINT NOT NULL,
    PRIMARY KEY (account, region)
);
INSERT INTO stack_counts (account, region, live_stacks)
SELECT account, region, COUNT(*) FROM stacks WHERE live_name IS NOT NULL GROUP BY account, region;

-- For a list of the stacks of all regions.
CREATE INDEX live_stacks_of_account ON stacks (account, created_at, id) WHERE live_name IS NOT NULL;

-- The queue prefers the account whose last operation ended longest ago.
CREATE INDEX operations_by_end ON operations (account, finished_at) WHERE finished_at IS NOT NULL;
