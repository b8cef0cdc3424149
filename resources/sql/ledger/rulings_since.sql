-- Entries are in the order of time, so walking back from the end reads the period and no more.
SELECT *
FROM entries
WHERE sequence > coalesce((SELECT sequence FROM entries WHERE time < ?1 ORDER BY sequence DESC LIMIT 1), 0)
  AND kind IN ('decision_accepted', 'act_accepted', 'request_closed')
ORDER BY sequence DESC
