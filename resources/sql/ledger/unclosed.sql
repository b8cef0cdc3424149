SELECT request
FROM entries AS opened INDEXED BY entries_by_request
WHERE kind = 'request_opened'
  AND NOT EXISTS (SELECT 1 FROM entries WHERE request = opened.request AND kind = 'request_closed')
ORDER BY sequence
