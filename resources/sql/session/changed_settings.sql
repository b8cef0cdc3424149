-- What another connection must set to read a text as this one does, besides what this one asked for at start-up. Left
-- out is what the gate itself changes. $1 lists custom settings, which pg_settings hides, as it does the role.
select s.name, pg_catalog.current_setting(s.name)
from pg_catalog.pg_settings s
where s.source operator(pg_catalog.=) 'session'
  and s.name operator(pg_catalog.<>) all (
      '{application_name,client_encoding,default_transaction_read_only,standard_conforming_strings,
        statement_timeout,transaction_deferrable,transaction_isolation,transaction_read_only}')
union all
select custom.name, pg_catalog.current_setting(custom.name, true)
from pg_catalog.string_to_table($1::pg_catalog.text, ' ') as custom(name)
where pg_catalog.current_setting(custom.name, true) is not null
union all
select 'role', current_user::pg_catalog.text
where current_user operator(pg_catalog.<>) (select a.usename from pg_catalog.pg_stat_activity a
                                            where a.pid operator(pg_catalog.=) pg_catalog.pg_backend_pid())
