-- The version, and a value that changes when a built-in object does.
select current_setting('server_version_num'),
       concat_ws(' ', version(), count(*), sum(hashtidextended(ctid, hashtext(xmin::text))))
from (
    select xmin, ctid from pg_proc where oid < 16384
    union all select xmin, ctid from pg_type where oid < 16384
    union all select xmin, ctid from pg_namespace where oid < 16384
) version
