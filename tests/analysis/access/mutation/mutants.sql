-- Derives changes from whatever policies, grants, helpers and views there are. Follows behaviour.sql.
-- Some are not valid SQL, and some mutants change nothing; behaviour_after() tells.

create temp view policies as
    select policyname, format('%I.%I', schemaname, tablename)::regclass as relation,
           format('%I on %I.%I', policyname, schemaname, tablename) as name, permissive, cmd, qual, with_check,
           (select string_agg(quote_ident(role), ', ') from unnest(roles) role) as roles
    from pg_policies;

create function pg_temp.creation(p policies) returns text
    return format('create policy %s as %s for %s to %s', p.name, p.permissive, p.cmd, p.roles)
        || concat(' using (' || p.qual || ')', ' with check (' || p.with_check || ')');
-- The statements that make a policy anew, with some of its fields changed.
create function pg_temp.remade(p policies, variadic fields text[]) returns text
    return format('drop policy %s; ', p.name) || pg_temp.creation(jsonb_populate_record(p, jsonb_object(fields)));

-- Each piece of SQL that decides access, with the text that goes around it to put it in force.
create temp view sources (place, relation, head, body, tail) as
    select 'policy', relation, format('alter policy %s %s (', name, clause), body, ')'
    from policies, lateral (values ('using', qual), ('with check', with_check)) c (clause, body)
    where body is not null
    union all
    select 'helper', null, '', pg_get_functiondef(oid), ''
    from pg_proc
    where pg_get_userbyid(proowner) = 'migrator' and prosqlbody is null
    union all
    select 'view', relation,
           format('create or replace view %s %s as ', relation, 'with (' || array_to_string(reloptions, ', ') || ')'),
           pg_get_viewdef(relation), ''
    from relations
    where relkind = 'v';

-- The server puts each operation in parentheses, and so do the helpers. A call's parentheses follow a name.
create temp view terms as
    select place, head || left(body, first - 1) as before, term, substr(body, last + 1) || tail as after
    from sources,
         generate_series(1, length(body)) first,
         lateral (select min(i) as last
                  from (select i, sum(case substr(body, i, 1) when '(' then 1 when ')' then -1 else 0 end)
                                      over (order by i) as depth
                        from generate_series(first, length(body)) i) depths
                  where depth = 0 and substr(body, first, 1) = '(') closing,
         substr(body, first, last - first + 1) term
    where substr(body, first, 1) = '(' and left(body, first - 1) !~ '\w$' and term !~* '^\(\s*select';

create temp view words as
    select place, relation, head || left(body, at - 1) as before, word, substr(body, at + length(word)) || tail as after
    from sources, generate_series(1, length(body)) at, substring(substr(body, at) from '^(?:"\w+"|\w+|<>|=)') word
    where word is not null and substr(' ' || body, at, 1) !~ '[\w"]';

create temp view grants as
    select relation, role, privilege, has_table_privilege(role, relation, privilege) as is_held
    from relations, (select distinct role from callers) roles, unnest('{select,insert,update,delete}'::text[]) privilege;

create temp table mutants (kind, change) as
    select 'drop a conjunct of a ' || place, before || '(true)' || after
    from terms where before ~ ' AND $' or after ~ '^ AND '
    union select 'drop an alternative', before || '(false)' || after from terms where before ~ ' OR $' or after ~ '^ OR '
    union select 'negate a term', before || '(not ' || term || ')' || after from terms
    union select 'turn AND into OR', before || 'OR' || after from words where word = 'AND'
    union select 'swap look-alike columns', before || quote_ident(other.attname) || after
    from words
    join columns named on named.relation = words.relation and quote_ident(named.attname) = word
    join columns other on (other.relation, other.atttypid) = (named.relation, named.atttypid)
    where other.attname <> named.attname
    union select 'swap a label', before || other.enumlabel || after
    from words
    join pg_enum named on named.enumlabel = word
    join pg_enum other on other.enumtypid = named.enumtypid and other.oid <> named.oid
    union select 'make a condition true', head || 'true' || tail from sources where place = 'policy'
    union select 'drop a policy', 'drop policy ' || name from policies
    union select 'make permissive', pg_temp.remade(p, 'permissive', 'permissive') from policies p where permissive ~ '^R'
    union select 'make restrictive', pg_temp.remade(p, 'permissive', 'restrictive') from policies p where permissive ~ '^P'
    union select 'widen TO', format('alter policy %s to public', name) from policies
    union select 'widen FOR', pg_temp.remade(p, 'cmd', 'all') from policies p where cmd <> 'ALL'
    union select 'drop WITH CHECK', pg_temp.remade(p, 'with_check', null) from policies p where with_check is not null
    union select 'disable row security', format('alter table %s disable row level security', relation)
    from relations where relrowsecurity
    union select 'widen a column grant', format('grant %s (%I) on %s to %I', privilege, attname, relation, role)
    from grants join columns using (relation)
    where case when privilege <> 'delete' then has_any_column_privilege(role, relation, privilege)
                                               and not has_column_privilege(role, relation, attname, privilege) end
    union select 'grant', format('grant %s on %s to %I', privilege, relation, role) from grants where not is_held
    union select 'revoke', format('revoke %s on %s from %I', privilege, relation, role) from grants where is_held
    union select 'flip security_invoker', format('alter view %s set (security_invoker = %s)', relation, (reloptions is null)::text)
    from relations where relkind = 'v';

create temp table rewrites (kind, change) as
    select 'negate a term twice', before || '(not (not ' || term || '))' || after from terms
    union select 'rename a policy', format('alter policy %s rename to %I', name, policyname || ' 2') from policies
    union select 'spell out WITH CHECK', format('alter policy %s with check (%s)', name, qual)
    from policies where cmd in ('ALL', 'UPDATE') and with_check is null
    union select 'split FOR ALL', format('drop policy %s; ', name) || string_agg(pg_temp.creation(jsonb_populate_record(p,
        jsonb_build_object('name', format('%I on %s', policyname || command, relation), 'cmd', command,
                           'qual', case when command <> 'insert' then qual end,
                           'with_check', case when command in ('insert', 'update') then coalesce(with_check, qual) end))),
        '; ' order by command)
    from policies p, unnest('{select,insert,update,delete}'::text[]) command
    where cmd = 'ALL'
    group by name;
