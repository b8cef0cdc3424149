-- From PostgreSQL 16 on, a membership has more options, and a row for each grantor.
select pg_get_userbyid(m.roleid), pg_get_userbyid(m.member),
       case when bool_or(to_jsonb(m) ? 'set_option')
            then format('WITH ADMIN %s, INHERIT %s, SET %s', bool_or(m.admin_option)::text,
                        bool_or((to_jsonb(m) ->> 'inherit_option')::bool)::text,
                        bool_or((to_jsonb(m) ->> 'set_option')::bool)::text)
            when bool_or(m.admin_option) then 'WITH ADMIN OPTION'
            else '' end
from pg_auth_members m
where pg_get_userbyid(m.member) !~ '^pg_'
group by m.roleid, m.member
