// The history table is an old one, with versions only.
const { assert, operator, scenario, startAgent } = require("./harness.js");

scenario(async () => {
    const agent = await startAgent("--wait", "0");
    const apply = async (migration, ending) => {
        const { request_id: id } = await agent.call("apply_migration", migration);
        await agent.until(id, "pending");
        operator.approve(id);
        return agent.until(id, ending);
    };
    assert.deepEqual((await agent.call("list_migrations")).migrations, [{ version: "1" }]);

    const first = {
        name: "it's first",
        query: "begin;\ncreate table todos (id int primary key, note text default '$migration$ {x} \\');\ncommit; -- done",
        rules: '[tables."public.todos"]\nmember.select = true',
    };
    const { success, request_id: id } = await agent.call("apply_migration", first);
    assert.equal(success, false);
    await agent.until(id, "pending");
    assert.equal(operator.request(id).claims.rules, first.rules);
    const restarted = await startAgent("--wait", "0");
    assert.equal((await restarted.call("apply_migration", first)).request_id, id);
    await restarted.client.close();
    operator.approve(id);
    await agent.until(id, "succeeded");
    const again = await agent.call("apply_migration", first);
    assert.match(again.message, /applied already/);

    const second = { name: "second", version: "2", query: "create index on documents (title); insert into todos values (1)" };
    assert.equal((await apply(second, "succeeded")).review.verdict, (await agent.call("check_sql", { query: second.query })).verdict);
    const secret = await agent.call("apply_migration", { name: "login", query: "create role reporter password 'hunter2'" });
    await agent.until(secret.request_id, "pending");
    assert.doesNotMatch(JSON.stringify(operator.request(secret.request_id)), /hunter2/);
    operator.reject(secret.request_id, "No new logins");
    assert.match((await apply({ name: "fails", query: "insert into todos values (1)" }, "failed")).detail, /duplicate key/);
    assert.match((await agent.call("apply_migration", { name: "x", version: "2", query: "select" })).error.message, /recorded already/);
    assert.match((await agent.call("apply_migration", { name: "x", version: "v3", query: "select" })).error.message, /digits/);

    assert.deepEqual((await agent.call("list_migrations")).migrations,
        [{ version: "1" }, { version: "2", name: "second" }, { version: again.version, name: "it's first" }]);
    assert.deepEqual(await agent.rows("select statements from supabase_migrations.schema_migrations where name ~ 'first'"),
        [{ statements: [first.query] }]);
    assert.deepEqual(operator.pending(), []);
});
