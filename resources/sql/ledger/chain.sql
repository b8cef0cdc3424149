SELECT sequence, time, kind, version, request, hash, body, document, statement, signature
FROM entries LEFT JOIN checkpoints USING (sequence)
WHERE sequence > ?
ORDER BY sequence
