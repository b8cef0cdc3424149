-- The settings that decide what a text means, and those that the client has changed. Left out are the ones that the
-- request states elsewhere, or that the gate itself changes. $1 lists custom settings, which pg_settings hides.
select s.name, pg_catalog.current_setting(s.name)
from pg_catalog.pg_settings s
where (s.name operator(pg_catalog.=) any ('{DateStyle,IntervalStyle,TimeZone,array_nulls,transform_null_equals}')
       or s.source operator(pg_catalog.=) any ('{client,session}'))
  and s.name operator(pg_catalog.<>) all (
      '{application_name,client_encoding,default_transaction_read_only,search_path,standard_conforming_strings,
        statement_timeout,transaction_deferrable,transaction_isolation,transaction_read_only}')
union all
select custom.name, pg_catalog.current_setting(custom.name, true)
from pg_catalog.string_to_table($1::pg_catalog.text, ' ') as custom(name)
where pg_catalog.current_setting(custom.name, true) operator(pg_catalog.<>) ''
