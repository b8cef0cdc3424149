-- The catalog does not record what a body given as a string calls, so callers are found by name.
with recursive body as materialized (
    select oid, proname, lower(coalesce(pg_get_function_sqlbody(oid), prosrc)) as text from routine
),
reader as (
    select oid, proname from body, sign_in where text ~ editable_metadata
    union
    select body.oid, body.proname
    from reader
    join body on body.text ~ ('\m' || regexp_replace(lower(reader.proname), '\W', '\\\&', 'g') || '"?\s*\(')
)
select relation,
       format('The policy "%s" on %s trusts metadata that users can edit for themselves. Decide by %s, or by a table '
              'that they cannot write.', polname, relation, protected_metadata)
from policy, sign_in
where concat(pg_get_expr(polqual, polrelid), ' ', pg_get_expr(polwithcheck, polrelid)) ~ editable_metadata
   or oid in (select objid
              from pg_depend
              where classid = 'pg_policy'::regclass
                and refclassid = 'pg_proc'::regclass
                and refobjid in (select oid from reader))
