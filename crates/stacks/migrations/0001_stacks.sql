-- One schema serves SQLite and PostgreSQL, where the binary type is renamed on the way in.
-- Times are milliseconds since 1970. Every binary column is sealed.

CREATE TABLE sealing_key (
    singleton BIGINT PRIMARY KEY CHECK (singleton = 1),
    key_id    TEXT NOT NULL
);

CREATE TABLE stacks (
    id                TEXT PRIMARY KEY,
    account           TEXT NOT NULL,
    region            TEXT NOT NULL,
    name              TEXT NOT NULL,
    -- The name until the stack is deleted, then NULL, which frees it.
    live_name         TEXT,
    status            TEXT NOT NULL,
    status_reason     TEXT NOT NULL,
    revision_id       TEXT NOT NULL,
    options           TEXT NOT NULL,
    protected         BIGINT NOT NULL,
    -- Whether its cloud providers are simulated. It never changes.
    simulated         BIGINT NOT NULL,
    -- The version in `states` that is in force; 0 for none.
    state_version     BIGINT NOT NULL,
    drift_status      TEXT NOT NULL,
    drift_checked_at  BIGINT,
    created_at        BIGINT NOT NULL,
    updated_at        BIGINT NOT NULL,
    outputs           BLOB,
    UNIQUE (account, live_name, region)
);
CREATE INDEX stacks_by_age ON stacks (account, region, created_at, id);
CREATE INDEX live_stacks_by_age ON stacks (account, region, created_at, id) WHERE live_name IS NOT NULL;

-- A template with its values. A row never changes.
CREATE TABLE revisions (
    id         TEXT PRIMARY KEY,
    stack_id   TEXT NOT NULL REFERENCES stacks (id),
    summary    BLOB NOT NULL,
    definition BLOB NOT NULL,
    created_at BIGINT NOT NULL
);

-- Providers' schemas, by the SHA-256 of their indexed form, for the revisions of simulated stacks.
CREATE TABLE schemas (
    digest  TEXT PRIMARY KEY,
    content BLOB NOT NULL
);

-- The queue, the locks and the history in one: an operation's row is its job.
CREATE TABLE operations (
    id          TEXT PRIMARY KEY,
    stack_id    TEXT NOT NULL REFERENCES stacks (id),
    sequence    BIGINT NOT NULL,
    -- The stack until the operation ends, then NULL: one live operation per stack.
    live_stack  TEXT UNIQUE,
    account     TEXT NOT NULL,
    kind        TEXT NOT NULL,
    revision_id TEXT NOT NULL,
    task        TEXT NOT NULL,
    dispatch    TEXT NOT NULL,
    phase       TEXT NOT NULL,
    epoch       BIGINT NOT NULL,
    lease_until BIGINT,
    cancel      TEXT,
    reason      TEXT NOT NULL,
    faults      BLOB,
    created_at  BIGINT NOT NULL,
    finished_at BIGINT,
    UNIQUE (stack_id, sequence)
);
CREATE INDEX live_operations ON operations (phase, account) WHERE live_stack IS NOT NULL;

CREATE TABLE states (
    stack_id     TEXT NOT NULL REFERENCES stacks (id),
    version      BIGINT NOT NULL,
    lineage      TEXT NOT NULL,
    serial       BIGINT NOT NULL,
    resources    BIGINT NOT NULL,
    origin       TEXT NOT NULL,
    operation_id TEXT,
    created_at   BIGINT NOT NULL,
    secrets      BLOB NOT NULL,
    content      BLOB NOT NULL,
    PRIMARY KEY (stack_id, version)
);

-- Creations that an engine began or finished and that no saved state shows yet.
CREATE TABLE journal (
    stack_id    TEXT NOT NULL REFERENCES stacks (id),
    address     TEXT NOT NULL,
    physical_id BLOB,
    PRIMARY KEY (stack_id, address)
);

CREATE TABLE resources (
    stack_id         TEXT NOT NULL REFERENCES stacks (id),
    address          TEXT NOT NULL,
    physical_id      TEXT NOT NULL,
    status           TEXT NOT NULL,
    status_reason    TEXT NOT NULL,
    drift_status     TEXT NOT NULL,
    drift_checked_at BIGINT,
    created_at       BIGINT NOT NULL,
    updated_at       BIGINT NOT NULL,
    PRIMARY KEY (stack_id, address)
);

CREATE TABLE events (
    stack_id      TEXT NOT NULL REFERENCES stacks (id),
    sequence      BIGINT NOT NULL,
    id            TEXT NOT NULL,
    operation_id  TEXT,
    -- NULL for an event of the stack itself.
    address       TEXT,
    logical_id    TEXT NOT NULL,
    resource_type TEXT NOT NULL,
    physical_id   TEXT NOT NULL,
    status        TEXT NOT NULL,
    reason        TEXT NOT NULL,
    created_at    BIGINT NOT NULL,
    PRIMARY KEY (stack_id, sequence)
);

CREATE TABLE logs (
    operation_id TEXT NOT NULL REFERENCES operations (id),
    sequence     BIGINT NOT NULL,
    lines        BLOB NOT NULL,
    PRIMARY KEY (operation_id, sequence)
);

CREATE TABLE change_sets (
    id               TEXT PRIMARY KEY,
    stack_id         TEXT NOT NULL REFERENCES stacks (id),
    name             TEXT NOT NULL,
    description      TEXT NOT NULL,
    kind             TEXT NOT NULL,
    stage            TEXT NOT NULL,
    status_reason    TEXT NOT NULL,
    revision_id      TEXT NOT NULL,
    operation_id     TEXT NOT NULL,
    amendment        TEXT NOT NULL,
    created_at       BIGINT NOT NULL,
    changes          BLOB,
    plan             BLOB,
    UNIQUE (stack_id, name)
);

-- A detection shares its id with the operation that performs it.
CREATE TABLE drift_detections (
    id        TEXT PRIMARY KEY REFERENCES operations (id),
    resources BLOB NOT NULL
);

CREATE TABLE tags (
    subject    TEXT NOT NULL,
    subject_id TEXT NOT NULL,
    account    TEXT NOT NULL,
    name       TEXT NOT NULL,
    value      TEXT NOT NULL,
    PRIMARY KEY (subject, subject_id, name)
);
CREATE INDEX tags_by_name ON tags (account, subject, name, value);

CREATE TABLE stored_parameters (
    account    TEXT NOT NULL,
    region     TEXT NOT NULL,
    name       TEXT NOT NULL,
    version    BIGINT NOT NULL,
    kind       TEXT NOT NULL,
    value      BLOB NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (account, region, name, version)
);
