-- What the dump will not hold. pg_dump locks each table that it describes, which takes the right to read it.
select 'TABLE', n.nspname, c.relname, 'the gate''s role may not read it'
from pg_class c
join pg_namespace n on n.oid = c.relnamespace
where c.relkind in ('r', 'p') and n.nspname !~ '^pg_' and n.nspname <> 'information_schema'
  and not (has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select'))
union all
select 'TABLESPACE', '', spcname, 'tablespaces are not copied' from pg_tablespace where spcname !~ '^pg_'
