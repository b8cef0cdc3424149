-- The index alone tells each gap's last entry. `;` is the character after `:`.
SELECT *
FROM entries
WHERE kind = 'gap_opened'
  AND sequence IN (SELECT max(sequence)
                   FROM entries INDEXED BY entries_by_request
                   WHERE request > 'gap:' AND request < 'gap;' AND kind IN ('gap_opened', 'gap_closed')
                   GROUP BY request)
ORDER BY sequence
