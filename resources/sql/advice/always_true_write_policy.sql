with open_condition as materialized (
    select p.oid, condition.commands
    from policy p,
         lateral (values (polqual, '{UPDATE, DELETE}'::text[]),
                         (coalesce(polwithcheck, polqual), '{INSERT, UPDATE}')) condition (tree, commands)
    -- `true`, or a constant compared with itself. Neither has a column or a call, which is cheap to see in the tree.
    where polpermissive
      and case when tree::text not like all (array['%{VAR %', '%{FUNCEXPR %', '%{SUBLINK %'])
               then pg_get_expr(tree, polrelid) ~ '^(true|\((.+) = \2\))$' end
)
select relation,
       format('The policy "%s" on %s has a condition that is always true for %s. Say which rows may be written, or '
              'give the policy only to a role that may write them all.',
              polname, relation, string_agg(distinct command, ', ' order by command))
from applied_policy p
join open_condition o on o.oid = p.oid and p.command = any (o.commands)
-- An open policy is sound where a restrictive one does the narrowing.
where (polrelid, rolname, command) not in (select polrelid, rolname, command from applied_policy where not polpermissive)
group by relation, polname
