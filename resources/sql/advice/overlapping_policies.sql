with overlap as (
    select relation, command, string_agg('"' || polname || '"', ', ' order by polname) as policies
    from applied_policy
    where polpermissive and relrowsecurity
    group by relation, rolname, command
    having count(*) > 1
)
select relation,
       format('The permissive policies %s on %s apply to the same role for %s: any one of them admits a row, and '
              'each may be run for it. Merge them, or make one restrictive if it is meant to narrow.',
              policies, relation, string_agg(distinct command, ', ' order by command))
from overlap
group by relation, policies
