-- SQL that is rehearsed could otherwise raise a webhook's keys in an error. The mask is that of the schema diff, and
-- is JSON because headers are.
update pg_catalog.pg_trigger
set tgargs = (
    select decode(string_agg(case when argument ~* 'auth|bearer|key|token|secret|password|signature|cookie|"x-|[?@]'
                                  then format('{"redacted": "%s"}', md5(argument)) else argument end,
                             E'\\000' order by place), 'escape')
    from string_to_table(encode(tgargs, 'escape'), E'\\000') with ordinality a(argument, place))
where encode(tgargs, 'escape') like '%://%'
