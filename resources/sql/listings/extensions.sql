select json_build_object('name', available.name, 'schema', n.nspname, 'default_version', available.default_version,
                         'installed_version', available.installed_version, 'comment', available.comment)
from pg_catalog.pg_available_extensions available
left join pg_catalog.pg_extension installed on installed.extname = available.name
left join pg_catalog.pg_namespace n on n.oid = installed.extnamespace
order by available.installed_version is null, available.name
