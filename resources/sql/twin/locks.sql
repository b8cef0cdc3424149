select relation, mode, granted from pg_locks where pid = $1 and locktype = 'relation' order by 1, 2
