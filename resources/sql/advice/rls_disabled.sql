select name,
       format('Row security is off on %s, so a role with a grant on it reaches every row. Enable row security and '
              'add policies, or revoke the grants.', name)
from reachable
where relkind in ('r', 'p') and not relrowsecurity
