-- From profile::SignIn: $2.$3 is the table of accounts. Users may set the claim $4 and the column $5, but not claim $6.
sign_in as not materialized (
    select (select c.oid
            from pg_class c
            join pg_namespace n on n.oid = c.relnamespace
            where n.nspname = $2::name and c.relname = $3::name) as accounts,
           '\m(' || $4::text || '|' || $5::text || ')\M' as editable_metadata,
           $6::text as protected_metadata
)
