-- The whole task, if `task` has only its outline. An address or an import id can contain a secret.
ALTER TABLE operations ADD COLUMN sealed_task BLOB;

-- The address, if it is too long for an index. The column `address` then has its SHA-256.
ALTER TABLE resources ADD COLUMN long_address TEXT;
