-- The object that was at this address before, if the engine deleted it.
ALTER TABLE journal ADD COLUMN replaced_id BLOB;
