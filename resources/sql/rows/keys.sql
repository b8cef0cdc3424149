-- Unique and exclusion indexes. An index on expressions counts as one on the columns that it mentions.
select i.indrelid,
       array(select a.attname from pg_attribute a
             where a.attrelid = i.indrelid and a.attnum > 0
               and (a.attnum = any ((i.indkey::int2[])[0:i.indnkeyatts - 1])
                    or i.indexprs::text like '%:varattno ' || a.attnum || ' %')
             order by a.attnum),
       i.indpred is not null, not i.indnullsnotdistinct, i.indexprs is null and not i.indisexclusion
from pg_index i
join pg_class c on c.oid = i.indexrelid
where i.indrelid = any ($1::oid[]) and (i.indisunique or i.indisexclusion) and not c.relispartition
order by not i.indisprimary, c.relname
