-- What the settings $1 and $2 allow on tables of other owners, as one JSON array, once for each of those owners.
with granted as (
    select s.kind, r.rolname as role, n.nspname as schema, c.relname as name, pg_get_userbyid(c.relowner) as owner
    from (values ('policy', $1::text), ('trigger', $2::text)) s (kind, setting),
         jsonb_each(nullif(current_setting(s.setting, true), '')::jsonb) lists
    join pg_roles r on r.rolname = lists.key,
         pg_class c
    join pg_namespace n on n.oid = c.relnamespace
    where lists.value ? (n.nspname || '.' || c.relname) and pg_get_userbyid(c.relowner) !~ '^pg_'
)
select distinct owner, (select jsonb_agg(granted) from granted) from granted
