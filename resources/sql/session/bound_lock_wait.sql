select pg_catalog.set_config('lock_timeout', '{0}', {1})
from pg_catalog.current_setting('lock_timeout') as clients(setting)
where setting operator(pg_catalog.=) '0'
   or setting::pg_catalog.interval operator(pg_catalog.>) '{0} ms'::pg_catalog.interval
