select ev_class, rulename, ev_type, concat(ev_qual, ' ', ev_action)
from pg_rewrite
where ev_class between $1 and $2 and ev_enabled <> 'D'
order by rulename
