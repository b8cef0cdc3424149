-- A body in standard SQL is bound when it is created, and compiled code looks up no names.
select name,
       format('%s finds names through its caller''s search path%s. Give it SET search_path = '''', and qualify the '
              'names in its body.',
              signature, case when prosecdef then ', though it runs with its owner''s rights' end)
from routine
where prosqlbody is null
  and prolang not in (select oid from pg_language where lanname in ('c', 'internal'))
  and not exists (select from unnest(proconfig) setting where starts_with(setting, 'search_path='))
