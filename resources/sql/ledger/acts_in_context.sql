SELECT *
FROM entries INDEXED BY entries_by_request
WHERE request > 'act:' AND request < 'act;' AND kind = 'act_accepted'
UNION ALL
SELECT *
FROM entries INDEXED BY entries_by_request
WHERE request = '' AND kind IN ('gate_started', 'configuration_loaded')
ORDER BY sequence
