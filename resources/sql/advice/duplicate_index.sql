select r.name,
       format('The indexes %s of %s are alike, and each write pays for all of them. Keep one: the unique one, if '
              'there is any.', string_agg('"' || c.relname || '"', ', ' order by c.relname), r.name)
from pg_index i
join pg_class c on c.oid = i.indexrelid
join relation r on r.oid = i.indrelid
where i.indisvalid and not i.indisexclusion
group by r.name, c.relam, i.indnkeyatts, i.indkey::text, i.indclass::text, i.indcollation::text, i.indoption::text,
         pg_get_expr(i.indexprs, i.indrelid), pg_get_expr(i.indpred, i.indrelid)
-- What partitions inherit is reported once, for their parent.
having count(*) > 1 and not bool_and(c.relispartition)
