SELECT request
FROM entries
WHERE kind = 'request_opened'
  AND sequence < iif(?2 = '', 9223372036854775807,
                     (SELECT sequence FROM entries INDEXED BY entries_by_request
                      WHERE request = ?2 AND kind = 'request_opened'))
ORDER BY sequence DESC
LIMIT ?1
