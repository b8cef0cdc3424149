-- The tables that the foreign keys of the table $1 refer to, with a row for each referring column.
select format('%I.%I', n.nspname, c.relname), a.attname
from pg_constraint k
join pg_attribute a on a.attrelid = k.conrelid and a.attnum = any (k.conkey)
join pg_class c on c.oid = k.confrelid
join pg_namespace n on n.oid = c.relnamespace
where k.contype = 'f' and k.conrelid = $1::oid
  and not exists (select from pg_constraint p where p.oid = k.conparentid and p.conrelid = k.conrelid)
