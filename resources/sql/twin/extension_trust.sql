-- Whether extension $1 is trusted, and whether it and all that it requires are trusted or among $2.
with recursive available as (
    select v.name, v.trusted or not v.superuser as is_trusted, v.requires
    from pg_available_extension_versions v
    join pg_available_extensions e on (e.name, e.default_version) = (v.name, v.version)
), needed (name) as (
    select $1::name
    union
    select unnest(a.requires) from needed n join available a using (name)
)
select bool_and(a.is_trusted), bool_and(a.is_trusted or a.name = any (string_to_array($2, ' ')))
from needed join available a using (name)
