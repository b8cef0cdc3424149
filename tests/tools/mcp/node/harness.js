// An agent with one of the official MCP clients, and an operator with the command line.
// Usage: node SCENARIO.js CLIENT COUNTERSIGN SSH_KEY, with COUNTERSIGN_URL and COUNTERSIGN_SOCKET set.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");

const [kind, program, sshKey] = process.argv.slice(2);
const isFirstSdk = kind === "sdk";
const { Client } = require(isFirstSdk ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
const { StdioClientTransport } = require(
    isFirstSdk ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio");

const agents = [];

async function startAgent(...flags) {
    const client = new Client({ name: "test", version: "1" },
        kind === "client-stateless" ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {});
    const env = Object.fromEntries(
        Object.entries(process.env).filter(([name]) => name === "COUNTERSIGN_URL" || name.endsWith("SAN_OPTIONS")));
    const transport = new StdioClientTransport({ command: program, args: ["mcp", ...flags], env });
    await client.connect(transport);
    const agent = { client, transport, faults: [] };
    client.onerror = (error) => agent.faults.push(error.message);
    agents.push(agent);

    agent.call = async (name, args = {}, options = {}) => {
        const request = { name, arguments: args };
        const result = await (isFirstSdk ? client.callTool(request, undefined, options) : client.callTool(request, options));
        const value = JSON.parse(result.content[0].text);
        assert.equal(result.isError, "error" in value, result.content[0].text);
        return value;
    };
    // Returns once a progress notification has named the request.
    agent.hold = (name, args, signal) => new Promise((resolve, reject) => {
        const onprogress = ({ message }) => {
            const id = /request (\w+)/i.exec(message)?.[1];
            if (id) resolve({ id, result });
        };
        const result = agent.call(name, args, { onprogress, signal });
        result.then((value) => reject(new Error(`not held: ${JSON.stringify(value)}`)), reject);
    });
    agent.until = async (id, state) => {
        for (;;) {
            const status = await agent.call("get_request", { id });
            if (status.state === state) return status;
            assert.ok("expires" in status, `not ${state}: ${JSON.stringify(status)}`);
            await new Promise((resolve) => setTimeout(resolve, 100));
        }
    };
    agent.rows = async (query) => rowsOf(await agent.call("execute_sql", { query }));
    return agent;
}

function rowsOf(value) {
    assert.ok(value.result, JSON.stringify(value));
    return JSON.parse(/<(untrusted-data-\w{32})>\n(.*)\n<\/\1>/s.exec(value.result)[2]);
}

const run = (...args) => execFileSync(program, args, { encoding: "utf8" });
const operator = {
    run,
    sign: (...args) => run(...args, "--ssh-key", sshKey),
    approve: (id) => operator.sign("approve", id, "--confirm", "app"),
    reject: (id, reason) => operator.sign("reject", id, "--reason", reason),
    request: (id) => JSON.parse(run("show", id, "--json")),
    pending: () => JSON.parse(run("pending", "--json")),
};

function scenario(play) {
    play()
        .then(() => assert.deepEqual(agents.flatMap((agent) => agent.faults), []))
        .catch((error) => {
            console.error(error);
            process.exitCode = 1;
        })
        .finally(() => Promise.all(agents.map((agent) => agent.client.close())));
}

module.exports = { assert, operator, rowsOf, scenario, startAgent };
