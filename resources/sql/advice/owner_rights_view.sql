select name,
       format('The view %s reads its tables with its owner''s rights, so the caller''s grants and policies do not '
              'apply to them. Set security_invoker on it, or revoke its grants.', name)
from reachable
where relkind = 'v' and oid not in (select oid from invoker_view)
