const { readFileSync } = require("node:fs");
const { assert, operator, rowsOf, scenario, startAgent } = require("./harness.js");

scenario(async () => {
    const agent = await startAgent("--wait", "0");
    const { tools } = await agent.client.listTools();
    assert.deepEqual(tools.filter((tool) => !tool.annotations.readOnlyHint).map((tool) => tool.name),
        ["execute_sql", "apply_migration", "withdraw_request", "ask_operator"]);

    const tableOf = async (args) =>
        (await agent.call("list_tables", args)).tables.find((table) => table.name === "public.documents");
    assert.deepEqual(Object.keys(await tableOf({ project_id: "any" })), ["name", "rls_enabled", "rows"]);
    assert.equal(await tableOf({ schemas: ["private", "it's \"odd\""] }), undefined);
    const documents = await tableOf({ schemas: [], verbose: true });
    assert.equal(documents.rows, 160);
    assert.deepEqual(documents.primary_keys, ["id"]);
    assert.deepEqual(documents.columns[0], {
        name: "id", data_type: "bigint", format: "int8", options: ["identity", "updatable"], identity_generation: "BY DEFAULT",
    });
    assert.deepEqual(documents.foreign_key_constraints.map(({ source, target }) => `${source} ${target}`),
        ["public.comments.document_id public.documents.id", "public.documents.team_id public.teams.id"]);
    const { extensions } = await agent.call("list_extensions");
    assert.equal(extensions.find((extension) => extension.name === "plpgsql").schema, "pg_catalog");
    assert.ok(Array.isArray((await agent.call("get_advisors", { type: "performance" })).result.lints));

    assert.deepEqual(await agent.rows(`select 0; select 1 a, true a, null b, 'é"' c, 1.50 d, '{"k": [1]}'::jsonb e,
                                       9007199254740993 f, 'NaN'::float8 g, array['x y', null, 'NULL'] h`),
        [{ a: 1, a_2: true, b: null, c: 'é"', d: "1.50", e: { k: [1] }, f: "9007199254740993", g: "NaN", h: ["x y", null, "NULL"] }]);
    assert.deepEqual(await agent.rows("copy (select 1, 2) to stdout"), [{ line: "1\t2\n" }]);

    const peakKilobytes = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${agent.transport.pid}/status`))[1]);
    const before = peakKilobytes();
    const many = await agent.call("execute_sql", { query: "select repeat('x', 1000) from generate_series(1, 100000)" });
    assert.match(many.truncated, new RegExp(`${rowsOf(many).length} of 100000 rows`));
    assert.ok(many.result.length < 51000 && peakKilobytes() - before < 20000);
    const wide = await agent.call("execute_sql", { query: "select 1 id, repeat('é', 1000000) body" });
    assert.match(wide.truncated, /1 of 1 rows, with long values shortened/);
    assert.match(rowsOf(wide)[0].body, /^é+…$/);

    const errorOf = async (name, args) => (await agent.call(name, args)).error;
    assert.equal((await errorOf("execute_sql", { query: "selec 1" })).code, "42601");
    assert.equal((await errorOf("execute_sql", { query: "select 1\0; select 2" })).code, "22021");
    assert.match((await errorOf("execute_sql", { query: "begin; select 1" })).message, /rolled back/);
    assert.match((await errorOf("execute_sql", { query: 1 })).message, /query must be of type string/);
    assert.match((await errorOf("execute_sql", {})).message, /needs the argument query/);
    assert.match((await errorOf("list_tables", { schema: "x" })).message, /no argument schema/);
    assert.match((await errorOf("get_advisors", { type: "all" })).message, /one of/);
    assert.equal((await errorOf("get_request", { id: "unknown" })).code, "42704");
    assert.deepEqual(JSON.parse(operator.run("history", "--json")), []);

    const { question_id: id, state } = await agent.call("ask_operator", { question: "May viewers comment?" });
    assert.equal(state, "open");
    assert.equal((await agent.call("get_answer", { id, wait: true })).answer, null);
    operator.sign("gaps", "answer", id, "--answer", "Yes, on their own team's documents");
    assert.equal((await agent.call("get_answer", { id })).answer, "Yes, on their own team's documents");
});
