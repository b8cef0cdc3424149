SELECT *
FROM entries INDEXED BY entries_by_request
WHERE request = ?1 AND kind = ?2
ORDER BY sequence DESC
LIMIT 1
