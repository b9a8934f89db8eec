CREATE TABLE sessions (
    -- Of the token in the browser's cookie, so that reading this table signs nobody in.
    digest     TEXT PRIMARY KEY,
    -- The id of the access key. It is sealed, so that writing to this table signs nobody in either.
    key_id     BLOB NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX sessions_by_age ON sessions (expires_at);
