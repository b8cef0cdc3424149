const { assert, operator, scenario, startAgent } = require("./harness.js");

const policy = (condition) => `drop policy documents_read on documents;
create policy documents_read on documents for select to authenticated using (${condition}) -- one query, no helper`;

scenario(async () => {
    const agent = await startAgent();
    assert.match(agent.client.getInstructions(), /Check first[^]*Never guess/);
    assert.match((await agent.call("get_access_rules")).rules, /public\.documents/);
    assert.deepEqual(await agent.call("list_migrations"), { migrations: [] });

    const leaking = await agent.hold("apply_migration",
        { name: "share_documents", query: policy("true"), reason: "Members */ drop table notes; /* need them" });
    await agent.until(leaking.id, "pending");
    assert.equal(operator.request(leaking.id).claims.reason, "Members * / drop table notes; / * need them");
    operator.reject(leaking.id, "Only the team may read them");

    const rejected = await leaking.result;
    assert.equal(rejected.success, false);
    assert.equal(rejected.reason, "Only the team may read them");
    assert.equal(rejected.review.verdict, "violated");
    const leak = rejected.review.findings.find((finding) => finding.relation === "public.documents");
    assert.equal(leak.kind, "leak");
    assert.match(leak.witness, /select[^]*documents/i);
    assert.deepEqual((await agent.call("get_request", { id: leaking.id })).review, rejected.review);

    const repair = { name: "share_documents", query: policy("private.role_in(team_id) in ('viewer', 'editor', 'admin')") };
    assert.equal((await agent.call("check_sql", { query: repair.query })).verdict, "holds");
    const repaired = await agent.hold("apply_migration", repair);
    assert.equal((await agent.until(repaired.id, "pending")).review.verdict, "holds");
    operator.approve(repaired.id);

    const { success, version } = await repaired.result;
    assert.equal(success, true);
    assert.match(version, /^20\d{12}$/);
    assert.deepEqual(await agent.call("list_migrations"), { migrations: [{ version, name: "share_documents" }] });
    const [{ qual }] = await agent.rows("select qual from pg_policies where policyname = 'documents_read'");
    assert.match(qual, /viewer/);
});
