select a.attrelid, a.attname, a.attnum, a.atttypid, a.attgenerated <> '', d.adbin
from pg_attribute a
join pg_class c on c.oid = a.attrelid and c.relkind not in ('i', 'I', 't')
left join pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum
where a.attrelid between $1 and $2 and a.attnum > 0 and not a.attisdropped
order by a.attrelid, a.attnum
