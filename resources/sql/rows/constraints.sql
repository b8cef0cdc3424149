-- Checks and foreign keys, less the copies that partitions inherit.
select c.conrelid, c.contype,
       array(select attname from unnest(c.conkey) with ordinality k (attnum, place)
             join pg_attribute a on a.attrelid = c.conrelid and a.attnum = k.attnum order by place),
       pg_get_expr(c.conbin, c.conrelid), c.confrelid,
       array(select attname from unnest(c.confkey) with ordinality k (attnum, place)
             join pg_attribute a on a.attrelid = c.confrelid and a.attnum = k.attnum order by place),
       c.confmatchtype = 'f'
from pg_constraint c
join pg_class r on r.oid = c.conrelid
where c.conrelid = any ($1::oid[]) and c.contype in ('c', 'f') and c.conparentid = 0
  and (c.conislocal or not r.relispartition)
order by c.conkey, c.conname
