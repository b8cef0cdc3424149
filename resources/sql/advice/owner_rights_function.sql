select name,
       format('%s runs with its owner''s rights, and a persona may call it. Unless it checks its caller, make it '
              'SECURITY INVOKER or revoke EXECUTE, from PUBLIC too.', signature)
from routine f
where prosecdef
  and prorettype not in ('trigger'::regtype, 'event_trigger'::regtype)
  and (select bool_or(has_schema_privilege(p.rolname, f.pronamespace, 'usage')
                      and has_function_privilege(p.rolname, f.oid, 'execute'))
       from persona p)
