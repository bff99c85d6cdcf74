-- The hash of each receipt that was issued for a job.
SELECT sha256 FROM receipts WHERE id = ?
