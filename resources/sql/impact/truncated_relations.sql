-- The relations that TRUNCATE empties, each with the table whose foreign key leads to it.
-- $1: the tables that it names. $2: for each, whether its children are meant too. $3: CASCADE.
with recursive emptied(oid, descends, through) as (
    select oid, descends, null::oid from unnest($1::oid[], $2::bool[]) named(oid, descends)
    union
    select next.*
    from emptied e, lateral (
        select i.inhrelid, true, e.through
        from pg_inherits i
        join pg_class parent on parent.oid = i.inhparent
        where i.inhparent = e.oid and (e.descends or parent.relkind = 'p')
        union all
        select k.conrelid, false, k.confrelid
        from pg_constraint k
        where $3::bool and k.contype = 'f' and k.confrelid = e.oid and k.conrelid <> e.oid
    ) next
)
select e.oid, case when every(e.through is not null) then min(e.through) end, null
from emptied e
join pg_class c on c.oid = e.oid
where not exists (
    select from pg_inherits i where i.inhrelid = c.oid and c.relispartition and i.inhparent in (select oid from emptied))
group by e.oid
order by e.oid <> all ($1), e.oid
