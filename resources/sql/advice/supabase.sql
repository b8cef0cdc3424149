-- All that the advisors know of Supabase.
supabase as not materialized (
    select (select c.oid
            from pg_class c
            join pg_namespace n on n.oid = c.relnamespace
            where n.nspname = 'auth' and c.relname = 'users') as accounts,
           -- The token's claim and the accounts' column that users may set through the sign-in service.
           '\m(user_metadata|raw_user_meta_data)\M' as editable_metadata,
           'app_metadata' as protected_metadata
)
