-- Calls whose answer cannot depend on the row. The last two columns let the caller see where in the policy they stand.
with call as materialized (
    select distinct relation, polname, tree, found[1]::oid as function
    from policy,
         concat(polqual, ' ', polwithcheck) tree,
         string_to_table(tree, '{FUNCEXPR :funcid ') piece,
         regexp_match(left(piece, 11), '^\d+') found
    where relrowsecurity
)
select relation,
       format('The policy "%s" on %s may call %s once for each row. Write the call as (select %3$s), which runs once '
              'for the statement.',
              polname, relation,
              case when f.pronargs = 0 then n.nspname || '.' || f.proname || '()' else f.proname || '(...)' end),
       tree, f.oid
from call
join pg_proc f on f.oid = call.function
join pg_namespace n on n.oid = f.pronamespace
where case when n.nspname = 'pg_catalog' then f.proname = 'current_setting'
           else f.pronargs = 0 and f.provolatile <> 'i' and not f.proretset end
