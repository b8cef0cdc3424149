select t.oid, t.typnamespace, t.typname, t.typtype,
       coalesce(nullif(t.typbasetype, 0), nullif(t.typelem, 0), r.rngsubtype, m.rngtypid),
       t.typarray, t.typrelid, t.typdefaultbin, array[r.rngcanonical, r.rngsubdiff]::oid[]
from pg_type t
left join pg_range r on r.rngtypid = t.oid
left join pg_range m on m.rngmultitypid = t.oid
where t.oid between $1 and $2
