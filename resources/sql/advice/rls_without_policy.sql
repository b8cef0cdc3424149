select name,
       format('%s has row security and no policy, so it is closed to all who do not bypass row security. Add a '
              'policy, unless that is the intent.', name)
from relation
where relrowsecurity and oid not in (select polrelid from pg_policy)
