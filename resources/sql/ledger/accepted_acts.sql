SELECT *
FROM entries INDEXED BY entries_by_request
WHERE request > 'act:' AND request < 'act;' AND kind = 'act_accepted'
ORDER BY sequence
