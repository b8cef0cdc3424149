select evtname, evtfoid, array_to_string(evttags, ',')
from pg_event_trigger
where oid between $1 and $2 and evtenabled <> 'D' and evtevent <> 'login'
