-- The precedent that counts for each signature: a person's before a proof's, and then the latest.
SELECT signature, class, text, error, source, decided
FROM precedents
QUALIFY row_number() OVER (PARTITION BY signature ORDER BY source = 'person' DESC, decided DESC, run_id DESC) = 1
ORDER BY decided DESC, signature
