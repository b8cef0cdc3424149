// The target is a Supabase project with supabase/project.sql, under the rules of supabase/access.toml.
const { assert, operator, rowsOf, scenario, startAgent } = require("./harness.js");

const todos = (readers) => `create table todos (id bigint primary key, owner_id uuid not null references auth.users);
alter table todos enable row level security;
create policy reading on todos for select to authenticated using (${readers});
create policy adding on todos for insert to authenticated with check (owner_id = (select auth.uid()))`;
const avatars = (condition) =>
    `create policy avatars on storage.objects for select to authenticated using (bucket_id = 'avatars' and ${condition})`;

scenario(async () => {
    const agent = await startAgent();
    const check = async (query, verdict) => {
        const review = await agent.call("check_sql", { query });
        assert.equal(review.verdict, verdict, JSON.stringify(review));
        return review;
    };
    const leaks = async (query, relation) => {
        const { findings } = await check(query, "violated");
        assert.ok(findings.some((found) => found.kind === "leak" && found.relation === relation), JSON.stringify(findings));
    };
    const migrate = async (name, query) => {
        const { id, result } = await agent.hold("apply_migration", { name, query });
        const { review } = await agent.until(id, "pending");
        assert.equal(review.verdict, "holds", JSON.stringify(review));
        const shown = operator.run("show", id);
        assert.doesNotMatch(shown, /will not be compared|opaque/i);
        operator.approve(id);
        assert.equal((await result).success, true, JSON.stringify(await result));
        return shown;
    };

    await leaks(todos("true"), "public.todos");
    await migrate("todos", todos("owner_id = (select auth.uid())"));

    await leaks(avatars("name is not null"), "storage.objects");
    await migrate("avatars", avatars("(storage.foldername(name))[1] = (select auth.uid())::text"));

    await leaks("alter policy own on orders using (true)", "public.orders");
    const byVault = await check(
        "alter policy own on orders using (buyer_id = (select auth.uid()) or private.service_key() is not null)", "unknown");
    assert.match(JSON.stringify(byVault.findings), /supabase_vault[^"]*stand-in/);
    await check("alter policy own on orders using (buyer_id = (select auth.uid()) and private.service_key() is not null)",
        "unknown");
    const webhook = await migrate("order_notes",
        "alter table orders add note text; alter policy own on orders using ((select auth.uid()) = buyer_id)");
    assert.match(webhook, /stand-ins[^]*pg_net/);

    assert.deepEqual(await agent.rows("select policyname from pg_policies where schemaname <> 'cron' order by 1"),
        ["adding", "avatars", "own", "reading"].map((policyname) => ({ policyname })));
    assert.deepEqual(await agent.rows("select count(*) from supabase_functions.hooks"), [{ count: 0 }]);

    assert.deepEqual(await agent.rows("select email from auth.users"), [{ email: "user@example.com" }]);
    for (const query of [
        "select decrypted_secret from vault.decrypted_secrets",
        "select token from auth.refresh_tokens",
        "select to_jsonb(u) from auth.users u",
        "select * from private.logins",
        "select private.service_key()",
        "select net.http_post('http://127.0.0.1:1')",
    ]) {
        const { id, result } = await agent.hold("execute_sql", { query });
        const status = await agent.until(id, "pending");
        operator.reject(id, "Not for agents");
        assert.match((await result).error.message, /Not for agents/);
        assert.doesNotMatch(JSON.stringify([status, await result, operator.request(id)]), /hunter2/);
    }
    const allowed = await agent.hold("execute_sql", { query: "select token from auth.refresh_tokens" });
    await agent.until(allowed.id, "pending");
    operator.approve(allowed.id);
    assert.deepEqual(rowsOf(await allowed.result), [{ token: "token-hunter2" }]);
});
