select name,
       format('The materialized view %s cannot have row security, so a role that may read it reads every row. Revoke '
              'its grants, and serve it through a view or function that filters.', name)
from relation r
where relkind = 'm'
  and (select bool_or(has_schema_privilege(p.rolname, r.relnamespace, 'usage')
                      and has_any_column_privilege(p.rolname, r.oid, 'select'))
       from persona p)
