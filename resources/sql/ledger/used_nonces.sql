SELECT substr(request, length('act:') + 1)
FROM entries INDEXED BY entries_by_request
WHERE request > 'act:' AND request < 'act;' AND kind = 'act_accepted'
