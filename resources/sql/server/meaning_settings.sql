-- The settings that decide what a text means. This runs under the target's search path, so every name is qualified.
select name, pg_catalog.current_setting(name)
from pg_catalog.unnest(
    '{search_path,DateStyle,IntervalStyle,TimeZone,array_nulls,transform_null_equals}'::pg_catalog.text[]) as name
