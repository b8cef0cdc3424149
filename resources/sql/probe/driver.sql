-- Makes each attempt as `who`, reports what it did, and undoes it. It runs under the persona's search path, which the
-- change may have furnished, so it qualifies every function and uses no operator.
create function pg_temp.attempt(who pg_catalog.text, snapshot pg_catalog.text, trusts_count boolean, attempts pg_catalog.json)
returns table (outcome pg_catalog.text, state pg_catalog.text, message pg_catalog.text, gone pg_catalog.json, added pg_catalog.json,
               null_column pg_catalog.text, is_in_trigger boolean)
language plpgsql as $driver$
declare
    attempt record;
    aimed pg_catalog.refcursor;
    baseline pg_catalog.text[];
    stored pg_catalog.text[];
    reached bigint;
    violated pg_catalog.text;
    required pg_catalog.text;
    domain_name pg_catalog.text;
    context pg_catalog.text;
begin
    if snapshot is not null then
        execute snapshot into baseline;
    end if;
    for attempt in select * from pg_catalog.json_to_recordset(attempts) as (aim pg_catalog.text, statement pg_catalog.text) loop
        outcome := null; state := null; message := null; gone := null; added := null; null_column := null; is_in_trigger := false;
        begin
            if attempt.aim is not null then
                aimed := 'aimed';
                open aimed for execute attempt.aim;
                move aimed;
            end if;
            state := pg_catalog.set_config('role', who, true);
            if snapshot is null then
                execute attempt.statement into stored;
                added := pg_catalog.array_to_json(stored);
                outcome := 'done';
            else
                execute attempt.statement;
                get diagnostics reached = row_count;
                if pg_catalog.int8gt(reached, 0) or not trusts_count then
                    state := pg_catalog.set_config('role', 'none', true);
                    execute snapshot into stored;
                    gone := pg_catalog.array_to_json(array(select pg_catalog.unnest(baseline) except all select pg_catalog.unnest(stored)));
                    added := pg_catalog.array_to_json(array(select pg_catalog.unnest(stored) except all select pg_catalog.unnest(baseline)));
                end if;
                outcome := case when pg_catalog.int8gt(reached, 0) then 'done' else 'nothing' end;
            end if;
            state := null;
            raise exception 'undo';
        exception
            when integrity_constraint_violation then
                get stacked diagnostics state = returned_sqlstate, message = message_text, violated = constraint_name,
                    required = column_name, domain_name = pg_datatype_name, context = pg_exception_context;
                null_column := required;
                -- In any language, the frames above the statement's own show a trigger's function as name().
                is_in_trigger := pg_catalog.int4gt(pg_catalog.strpos(pg_catalog.split_part(context, attempt.statement, 1), '()'), 0)
                    and pg_catalog.int4gt(pg_catalog.strpos(context, attempt.statement), 0);
                -- A table's constraints come after row security. Domains and the choice of a partition come before it.
                outcome := case
                    when pg_catalog.texteq(pg_catalog.right(pg_catalog.split_part(context, E'\n', 1), 5), 'RAISE') then 'refused'
                    when pg_catalog.textne(domain_name, '') or pg_catalog.texteq(pg_catalog.textcat(violated, required), '') then 'invalid'
                    else 'constrained' end;
            when others or assert_failure then
                if outcome is null then
                    get stacked diagnostics state = returned_sqlstate, message = message_text;
                    outcome := 'refused';
                end if;
        end;
        return next;
    end loop;
end $driver$
