-- The document is read only if ?2 is true, since it may be large.
SELECT sequence, time, kind, version, request, hash, body, CASE WHEN ?2 THEN document ELSE x'' END
FROM entries INDEXED BY entries_by_request
WHERE request = ?1
  AND kind IN ('request_opened', 'request_reviewed', 'decision_accepted', 'run_started', 'request_closed')
ORDER BY sequence
