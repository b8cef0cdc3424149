-- The column of the provider's locale was renamed in PostgreSQL 17.
select session_user, pg_get_userbyid(d.datdba), pg_encoding_to_char(d.encoding), d.datcollate, d.datctype,
       d.datlocprovider, coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale', ''),
       exists (select from pg_namespace where nspname = 'public')
from pg_database d
where d.datname = current_database()
