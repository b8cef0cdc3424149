-- The stored columns of the table $1.$2, if it is an ordinary table that the role may read.
select a.attname
from pg_class c
join pg_namespace n on n.oid = c.relnamespace
join pg_attribute a on a.attrelid = c.oid
where n.nspname = $1 and c.relname = $2 and c.relkind = 'r'
  and has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
  and a.attnum > 0 and not a.attisdropped and a.attgenerated = ''
order by a.attnum
