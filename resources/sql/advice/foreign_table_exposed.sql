select name,
       format('The foreign table %s cannot have row security, so a role with a grant on it reaches every remote row. '
              'Revoke its grants, and serve it through a view or function that filters.', name)
from reachable
where relkind = 'f'
