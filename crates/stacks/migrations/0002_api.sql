CREATE TABLE access_keys (
    id          TEXT PRIMARY KEY,
    account     TEXT NOT NULL,
    access      TEXT NOT NULL,
    description TEXT NOT NULL,
    -- Sealed and not hashed, since checking a signature takes the secret itself.
    secret      BLOB NOT NULL,
    created_at  BIGINT NOT NULL,
    revoked_at  BIGINT
);

CREATE TABLE nonces (
    -- Of the key's id and the nonce, which is any text of any length.
    digest     TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
CREATE INDEX nonces_by_age ON nonces (expires_at);

-- Written in the transaction that admits the operation.
CREATE TABLE client_tokens (
    account       TEXT NOT NULL,
    action        TEXT NOT NULL,
    token         TEXT NOT NULL,
    -- A hash of the request. It is sealed, since a weak password could be guessed from it.
    fingerprint   BLOB NOT NULL,
    stack_id      TEXT NOT NULL,
    operation_id  TEXT NOT NULL,
    change_set_id TEXT,
    expires_at    BIGINT NOT NULL,
    PRIMARY KEY (account, action, token)
);
CREATE INDEX client_tokens_by_age ON client_tokens (expires_at);

CREATE TABLE templates (
    id                TEXT PRIMARY KEY,
    account           TEXT NOT NULL,
    name              TEXT NOT NULL,
    description       TEXT NOT NULL,
    resource_group_id TEXT NOT NULL,
    latest            BIGINT NOT NULL,
    created_at        BIGINT NOT NULL,
    updated_at        BIGINT NOT NULL
);
CREATE INDEX templates_by_age ON templates (account, created_at, id);

CREATE TABLE template_versions (
    template_id TEXT NOT NULL REFERENCES templates (id) ON DELETE CASCADE,
    version     BIGINT NOT NULL,
    content     BLOB NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (template_id, version)
);

-- Written in the transaction that makes the change. Nothing updates or deletes a row.
CREATE TABLE audit_log (
    id         TEXT PRIMARY KEY,
    account    TEXT NOT NULL,
    actor      TEXT NOT NULL,
    request_id TEXT,
    action     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    detail     TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX audit_log_by_subject ON audit_log (subject, id);

-- The outbox: a row is written with the status that it tells of, and removed once delivered.
CREATE TABLE notifications (
    id       TEXT PRIMARY KEY,
    stack_id TEXT NOT NULL REFERENCES stacks (id),
    url      TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    body     BLOB NOT NULL,
    attempts BIGINT NOT NULL,
    due_at   BIGINT NOT NULL
);
CREATE INDEX notifications_in_order ON notifications (stack_id, sequence);
