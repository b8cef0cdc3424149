SELECT rowid
FROM search
WHERE search MATCH ?1 AND rowid >= ?2 AND rowid < ?3
ORDER BY rowid DESC
LIMIT ?4
