// The gate's hold_timeout is one second.
const { assert, operator, rowsOf, scenario, startAgent } = require("./harness.js");

scenario(async () => {
    const patient = await startAgent();
    const cancel = new AbortController();
    const cancelled = await patient.hold("execute_sql", { query: "delete from comments" }, cancel.signal);
    await patient.client.ping();
    assert.deepEqual(await patient.rows("select count(*) from comments"), [{ count: 800 }]);
    cancel.abort();
    await assert.rejects(cancelled.result);
    await patient.until(cancelled.id, "withdrawn");

    const refused = await patient.hold("execute_sql", { query: "delete from comments where id = 2" });
    await patient.until(refused.id, "pending");
    operator.reject(refused.id, "Keep it");
    assert.match((await refused.result).error.message, /Keep it/);

    const hasty = await startAgent("--wait", "0");
    const query = "delete from comments where id = 1 returning body";
    const { request_id: id } = await hasty.call("execute_sql", { query, reason: "Spam" });
    assert.equal((await hasty.call("execute_sql", { query, reason: "It is spam" })).request_id, id);
    await new Promise((resolve) => setTimeout(resolve, 2000));
    await hasty.until(id, "pending");
    assert.equal(operator.pending().length, 1);
    operator.approve(id);
    assert.deepEqual(rowsOf(await hasty.until(id, "succeeded")), [{ body: "Comment 1" }]);

    const regretted = { query: "delete from comments where id = 4" };
    const { request_id: mistake } = await hasty.call("execute_sql", regretted);
    assert.equal((await hasty.call("withdraw_request", { id: mistake })).state, "withdrawn");
    const anew = await patient.hold("execute_sql", regretted);
    await hasty.call("withdraw_request", { id: anew.id });
    assert.match((await anew.result).error.message, /agent withdrew/);
    assert.equal((await hasty.call("withdraw_request", { id: "unknown" })).error.code, "42704");

    const later = { query: "delete from comments where id = 3" };
    const { request_id: left } = await hasty.call("execute_sql", later);
    await hasty.client.close();
    await patient.until(left, "pending");
    operator.approve(left);
    assert.match((await patient.call("get_request", { id: left, wait: true })).message, /same query again/);
    assert.equal((await patient.call("execute_sql", later)).command, "DELETE 1");
});
