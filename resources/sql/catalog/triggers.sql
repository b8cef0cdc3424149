-- A disabled trigger matters only for its credentials, and comes without events.
select tgrelid, tgname, tgfoid, case when tgenabled <> 'D' then tgtype end, tgqual, has_credentials
from pg_trigger,
     lateral (select encode(tgargs, 'escape') ~* 'auth|bearer|key|token|secret|password|signature|cookie|"x-|[?@]')
         arguments (has_credentials)
where tgrelid between $1 and $2 and (tgenabled <> 'D' or has_credentials) and not (tgisinternal and tgfoid < 16384)
order by tgname
