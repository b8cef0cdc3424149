select tgrelid, tgname, tgfoid, tgtype, tgqual
from pg_trigger
where tgrelid between $1 and $2 and tgenabled <> 'D' and not (tgisinternal and tgfoid < 16384)
order by tgname
