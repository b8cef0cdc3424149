// There is no history table yet.
const { assert, operator, scenario, startAgent } = require("./harness.js");

scenario(async () => {
    const hasty = await startAgent("--wait", "0");
    const concurrent = await hasty.call("apply_migration", { name: "x", query: "create index concurrently on notes (id)" });
    assert.match(concurrent.error.hint, /execute_sql/);
    assert.deepEqual(operator.pending(), []);

    const first = { name: "first", query: "-- Lookups\ncreate index by_title on documents (title);\ncreate index on comments (body); -- end" };
    const second = { name: "second", query: "create index on documents (team_id, title)" };
    const { request_id: id } = await hasty.call("apply_migration", { ...first, reason: "Slow" });
    assert.equal((await hasty.call("apply_migration", { ...first, reason: "It is slow" })).request_id, id);
    assert.match((await hasty.call("apply_migration", second)).error.message, new RegExp(`not sent.*${id}`));
    assert.doesNotMatch((await hasty.until(id, "pending")).review.headline, /other rows/);
    const shown = operator.run("show", id);
    assert.equal(shown.split("create index by_title on documents").length, 2, shown);
    assert.match(shown, /Bookkeeping[^]*statements 1 to 2/);
    assert.equal((await hasty.call("withdraw_request", { id })).withdrawn, true);
    assert.throws(() => operator.approve(id));

    const patient = await startAgent();
    const ahead = await patient.hold("apply_migration", first);
    const behind = patient.hold("apply_migration", second);
    const third = { name: "third", query: "create index on documents (title, team_id)" };
    const elsewhere = await hasty.call("apply_migration", third);
    await hasty.until(elsewhere.request_id, "pending");
    for (const held of [ahead, behind]) {
        const { id: next, result } = await held;
        await patient.until(next, "pending");
        operator.approve(next);
        assert.equal((await result).success, true);
        assert.equal((await patient.call("withdraw_request", { id: next })).withdrawn, false);
    }
    operator.approve(elsewhere.request_id);
    await hasty.until(elsewhere.request_id, "failed");
    assert.deepEqual((await hasty.call("list_migrations")).migrations.map(({ name }) => name), ["first", "second"]);

    const hooked = await hasty.call("check_sql",
        { query: "create table public.t (a text, b uuid default gen_random_uuid()); insert into public.t values ('a')" });
    assert.match(hooked.headline, /other rows/);
});
